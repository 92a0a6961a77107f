"""Losses, penalties and ridge regression."""
