"""Where work runs: worker processes, and the cache of their answers."""
