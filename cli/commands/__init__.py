"""The commands, a topic to a module. cli.root lists them."""
