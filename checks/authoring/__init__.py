"""Claims and proofs written in Python."""
