from django.core.management.base import OutputWrapper

from rolls.campaign_file.steps import Result, Steps, finish


def finish_in_view(steps: Steps[Result], terminal: OutputWrapper) -> Result:
    """A script that reads the output sees no progress."""
    if not terminal.isatty():
        return finish(steps)
    shown = -1

    def show(done: float | None) -> None:
        nonlocal shown
        if (percent := int(100 * (done or 0))) > shown:
            terminal.write(f"{(shown := percent):3} %", style_func=str, ending="\r")

    try:
        return finish(steps, show)
    finally:
        terminal.write(" " * len("100 %"), style_func=str, ending="\r")
