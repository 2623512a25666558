"""Rows from any reader to the `results` table."""
