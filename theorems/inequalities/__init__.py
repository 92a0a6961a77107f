"""The standard inequalities between numbers, sums and vectors."""
