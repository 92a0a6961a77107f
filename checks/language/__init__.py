"""Terms, shapes, the vocabulary and claims: what every other part reads."""
