"""What lies beyond a verdict: repairs, sharp constants and needed hypotheses."""
