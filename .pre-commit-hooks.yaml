- id: percproof
  name: percproof
  description: Check the mathematics in notes.
  entry: percproof check --allow-empty --force-exclude
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|tex|ipynb)$
  require_serial: true # percproof runs its own workers
