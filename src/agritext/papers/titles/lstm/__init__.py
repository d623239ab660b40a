"""The title paper's network, and its smaller sibling that copies."""
