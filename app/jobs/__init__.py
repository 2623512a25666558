"""Runs the runner on request: what may be asked, the queue, and the worker."""
