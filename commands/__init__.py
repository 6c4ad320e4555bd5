"""The subcommands of `unbend`. Each is a function that adds its own options to a command line, parses it and acts."""
