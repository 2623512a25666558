"""The workload report of SimAI and of ASTRA-sim, from which it descends."""
