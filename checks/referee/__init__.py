"""Judges a step by the formulas written around it, with no need to understand the prose. See docs/referee.md."""
