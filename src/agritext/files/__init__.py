"""Bytes: tables in and out, model folders, atomic writes, limits."""
