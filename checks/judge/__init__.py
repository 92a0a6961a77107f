"""From claims to results: what to ask of the prover and the searcher, and what their answers mean."""
