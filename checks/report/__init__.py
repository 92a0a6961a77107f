"""One renderer per format, from results alone."""
