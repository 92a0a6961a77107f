"""Sentences as logic over formulas and words. Nothing here knows what a letter means."""
