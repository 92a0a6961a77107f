- id: lemmacheck
  name: lemmacheck
  description: Check the mathematics in course notes
  entry: lemmacheck check
  language: python
  files: \.(tex|md|qmd|ipynb)$
  # lemmacheck runs its own workers.
  require_serial: true
