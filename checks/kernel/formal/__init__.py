"""Algebra on formulas whose parts are opaque. It alone says that a step follows. docs/referee.md lists its laws."""
