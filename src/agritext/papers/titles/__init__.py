"""Titles from abstracts: one module a method, and the checks that guard neural ones."""
