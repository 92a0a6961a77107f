"""Untrusted search for derivations."""
