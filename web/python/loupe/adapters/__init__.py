"""One file for each framework or package that the runner understands, with its subclass of Adapter."""

import importlib
import pkgutil

from loupe.runner.adapter import Adapter
from loupe.runner.frameworks import Framework


def discover() -> list[Adapter]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    kinds = (*Adapter.__subclasses__(), *Framework.__subclasses__())
    return [adapter() for adapter in kinds if adapter is not Framework]
