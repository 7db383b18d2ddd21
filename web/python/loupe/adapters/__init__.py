"""One file for each framework or package that the runner understands, with one subclass of Adapter in it."""

import importlib
import pkgutil

from loupe.runner.adapter import Adapter


def discover() -> list[Adapter]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return [adapter() for adapter in Adapter.__subclasses__()]
