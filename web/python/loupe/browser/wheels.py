"""The user's own packages, which are wheels in the workspace."""

import os
import shutil
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from loupe.browser import packages, workspace
from loupe.browser.network import broker

ROOT = "/wheels"
# Where in the workspace fetched wheels are kept.
FOLDER = "wheels"

_installed: dict[str, object] = {}
# Why a wheel is not installed, by the names that it would be imported under.
refusals: dict[str, str] = {}


def install(stamps: Mapping[str, object]) -> None:
    """Takes the workspace's files, and makes the wheels among them importable in place of the earlier ones."""
    global _installed
    wheels = {name: stamp for name, stamp in stamps.items() if name.endswith(".whl")}
    if wheels != _installed:
        _installed = wheels
        _forget({name for name in sys.modules if _file_of(name).startswith(f"{ROOT}/")})
        refusals.clear()
        shutil.rmtree(ROOT, ignore_errors=True)
        os.makedirs(ROOT)
        for name in sorted(wheels):
            _extract(Path(workspace.ROOT, name))
        if ROOT not in sys.path:
            sys.path.insert(sys.path.index(packages.ROOT), ROOT)
        for folder in [folder for folder in sys.path_importer_cache if folder.startswith(ROOT)]:
            del sys.path_importer_cache[folder]
    # A shipped package may have been imported ahead of the script, and the user's own of that name comes first.
    own = {name.removesuffix(".py").removesuffix("/__init__") for name in stamps if name.endswith(".py")}
    own |= {name.removesuffix(".py") for name in os.listdir(ROOT)} if wheels else set()
    if hidden := {name for name in own if _file_of(name).startswith(f"{packages.ROOT}/")}:
        _forget({name for name in sys.modules if name.partition(".")[0] in hidden})


def _file_of(module: str) -> str:
    return str(getattr(sys.modules.get(module), "__dict__", {}).get("__file__"))


def _forget(modules: set[str]) -> None:
    for name in modules:
        del sys.modules[name]


def _extract(wheel: Path) -> None:
    try:
        with zipfile.ZipFile(wheel) as archive:
            if wheel.name.endswith("-none-any.whl"):
                archive.extractall(ROOT)
                return
            names = {name.partition("/")[0].partition(".")[0] for name in archive.namelist()}
        reason = f"{wheel.name} is not pure Python and cannot run in the browser, so run this with `loupe run --python`"
    except zipfile.BadZipFile as error:
        names, reason = {wheel.name.partition("-")[0]}, f"{wheel.name} is damaged ({error})"
    refusals.update(dict.fromkeys(names, reason))


async def fetch(requirement: str) -> list[str]:
    """Saves a package from micropip's default index in the workspace, with the dependencies that are not here yet.

    Returns the new files. If any of them cannot be had as a pure wheel, none is saved.
    """
    await packages.load(["micropip", "micropip.package_manager"])
    import micropip

    fetched: dict[str, bytes] = {}

    async def get(url: str, options: dict[str, Any]) -> broker.Reply:
        reply = await broker.fetch("GET", url, options.get("headers", {}).items(), b"", None)
        if reply.status != 200:
            raise ValueError(f"{url} answered {reply.status} {reply.reason}")
        return reply

    class ThroughBroker(micropip._compat.compatibility_layer):  # type: ignore[misc]
        @staticmethod
        async def fetch_bytes(url: str, options: dict[str, Any]) -> bytes:
            return (await get(url, options)).body

        @staticmethod
        async def fetch_string_and_headers(url: str, options: dict[str, Any]) -> tuple[str, dict[str, str]]:
            reply = await get(url, options)
            return reply.body.decode(), dict(reply.headers)

        @staticmethod
        async def install(data: Any, filename: str, *_: object) -> None:
            if not filename.endswith("-none-any.whl"):
                raise ValueError(f"{filename} is not pure Python")
            fetched[f"{FOLDER}/{os.path.basename(filename)}"] = data.to_bytes()

    await micropip.package_manager.PackageManager(ThroughBroker).install(requirement)
    os.makedirs(Path(workspace.ROOT, FOLDER), exist_ok=True)
    for name, data in fetched.items():
        Path(workspace.ROOT, name).write_bytes(data)
    return sorted(fetched)
