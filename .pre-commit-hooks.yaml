- id: lemmacheck
  name: lemmacheck
  description: Check the mathematics in course notes
  entry: lemmacheck check --force-exclude
  language: python
  files: (?i)\.(tex|md|markdown|qmd|rmd|txt|ipynb)$
  # lemmacheck runs its own workers.
  require_serial: true
