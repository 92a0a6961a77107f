"""The HTML page, its figures, and the same pieces in a notebook."""
