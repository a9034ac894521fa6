"""One module a subcommand, each with `add_parser` and `run`. Heavy imports stay inside `run`."""
