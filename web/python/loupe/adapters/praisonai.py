"""PraisonAI, whose agents and tools are close enough to Agno's for the same classes to serve."""

from loupe.agno import agent, builtin, exceptions, knowledge, tools
from loupe.runner import context, media
from loupe.runner.adapter import Adapter
from loupe.runner.imports import Exports


class PraisonAI(Adapter):
    def modules(self) -> dict[str, Exports]:
        names = r"praisonaiagents(\.agent|\.tools(\.(resolver|registry|decorator))?)?|praisonai_tools"
        modules = (agent, builtin, context, exceptions, knowledge, media, tools)
        return {names: Exports(modules, builtin.named, submodules=("tools", "registry"))}
