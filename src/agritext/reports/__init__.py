"""Plots and HTML pages from plain result objects."""
