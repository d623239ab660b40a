"""Learning the categories of questions, and finding earlier answers."""
