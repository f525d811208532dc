"""The subcommands of `banwu moves`."""
