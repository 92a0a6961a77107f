"""The library: one topic a module."""
