"""Reference exports, one module a format."""
