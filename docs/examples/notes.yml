# Copy this to .github/workflows/notes.yml, and set the repository variable
# PERCPROOF_URL to the address that you cloned percproof from.
name: Check the mathematics

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  percproof:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # a pull request's merge commit, and its base
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install "git+$PERCPROOF_URL"
        env:
          PERCPROOF_URL: ${{ vars.PERCPROOF_URL }}
      - uses: actions/cache@v4
        with:
          path: ~/.cache/percproof
          key: percproof-${{ github.sha }}
          restore-keys: percproof-
      - run: percproof check . --format github --report percproof-report
        if: github.event_name != 'pull_request'
      - run: percproof check . --since HEAD^1 --format github --report percproof-report
        if: github.event_name == 'pull_request'
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: percproof-report
          path: percproof-report
