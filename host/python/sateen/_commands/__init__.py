"""The subcommands that the package has, and the program has not. Each module's run() returns the exit code."""
