"""The words around the formulas: what role each formula plays, and under which hypotheses."""
