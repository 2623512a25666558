"""The data channel report and the CPU kernel timings in a MindSpore log."""
