"""Checks the mathematics in machine-learning-theory course notes."""

__version__ = "0.1.0"
