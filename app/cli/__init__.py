"""The `benchtable` command: one module per subcommand."""
