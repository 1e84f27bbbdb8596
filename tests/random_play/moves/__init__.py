"""The moves of random play. A feature adds a module here, and nothing else.

Each public function of each module is a move. It takes the `Run`, picks what it needs with the methods of `Picker`,
and returns what `run.types`, `run.calls`, `run.posts` or `run.taps` returns. The run checks all the rest.
"""

import pkgutil
from importlib import import_module
from inspect import getmembers, isfunction


def every_move():
    modules = (import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
    return [
        move
        for module in modules
        for name, move in getmembers(module, isfunction)
        if move.__module__ == module.__name__ and not name.startswith("_")
    ]
