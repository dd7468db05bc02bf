"""The language server: `percproof server`."""
