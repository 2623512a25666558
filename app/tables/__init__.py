"""Reports to the table that was asked for, and that table to bytes."""
