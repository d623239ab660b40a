"""Finding the answers already given."""
