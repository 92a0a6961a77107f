"""What lies beyond a verdict: sharp constants and needed hypotheses."""
