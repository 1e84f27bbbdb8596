"""The command box: `parser.read` turns a line into a `Command`, which calls the same services as the clicks."""
