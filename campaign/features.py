"""The features' modules are found by name, so that no list of features is kept anywhere."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

APPS = ("campaign", "rolls")
# These hold entry points, stored history or pure code, and declare nothing.
NOT_FEATURES = {"config", "hosting", "management", "migrations", "rules", "systems"}


def modules(name: str = "") -> Iterator[ModuleType]:
    """Import and yield each feature's module of this name, or all of their modules."""
    for app in APPS:
        for package in iter_modules(import_module(app).__path__, f"{app}."):
            if package.ispkg and package.name.removeprefix(f"{app}.") not in NOT_FEATURES:
                for module in iter_modules(import_module(package.name).__path__):
                    if name in ("", module.name):
                        yield import_module(f"{package.name}.{module.name}")


def load(name: str = "") -> None:
    """Import these modules for what they declare."""
    list(modules(name))
