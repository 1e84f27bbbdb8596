from django.core.management.base import OutputWrapper

from rolls.campaign_file.steps import Result, Steps, finish, in_percent


def finish_in_view(steps: Steps[Result], terminal: OutputWrapper) -> Result:
    """A script that reads the output sees no progress."""
    if not terminal.isatty():
        return finish(steps)
    try:
        return finish(in_percent(steps, lambda percent: terminal.write(f"{percent:3} %", style_func=str, ending="\r")))
    finally:
        terminal.write(" " * len("100 %"), style_func=str, ending="\r")
