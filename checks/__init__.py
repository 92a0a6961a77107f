"""Checks the mathematics in machine-learning-theory course notes."""
