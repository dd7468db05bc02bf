"""Measurements that are too slow for the test suite. Run each from the top of the checkout."""
