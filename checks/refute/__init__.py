"""Untrusted search for counterexamples."""
