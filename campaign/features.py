"""The features' modules are found by name, so that no list of features is kept anywhere."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import ModuleInfo, iter_modules
from types import ModuleType

APPS = ("campaign", "rolls")
# These hold entry points, stored history or pure code, and declare nothing.
NOT_FEATURES = {"config", "hosting", "management", "migrations", "rules", "systems"}


def modules(name: str = "") -> Iterator[ModuleType]:
    """Import and yield each feature's module of this name, or all of their modules."""
    for app in APPS:
        for package in _contents(app):
            if package.ispkg and package.name not in NOT_FEATURES:
                for module in _contents(f"{app}.{package.name}"):
                    if name in ("", module.name):
                        yield import_module(f"{app}.{package.name}.{module.name}")


@cache
def _contents(package: str) -> list[ModuleInfo]:
    return list(iter_modules(import_module(package).__path__))


def load(name: str = "") -> None:
    """Import these modules for what they declare."""
    list(modules(name))
