"""The only code that can say "refuted"."""
