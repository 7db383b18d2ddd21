"""Model classes. The project's model is the one in use; the script's is offered as a preset."""

import copy
import functools
from typing import Any

from loupe.runner import execution
from loupe.runner.link import Json

# The endpoint of each provider, by how its class names and "provider:id" strings begin.
_ENDPOINTS = {
    "openailike": None,
    "openai": "https://api.openai.com/v1",
    "claude": "https://api.anthropic.com/v1",
    "anthropic": "https://api.anthropic.com/v1",
    "gemini": "https://generativelanguage.googleapis.com/v1beta",
    "google": "https://generativelanguage.googleapis.com/v1beta",
    "deepseek": "https://api.deepseek.com/v1",
    "groq": "https://api.groq.com/openai/v1",
    "mistral": "https://api.mistral.ai/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    "xai": "https://api.x.ai/v1",
    "ollama": "http://localhost:11434/v1",
    "lmstudio": "http://localhost:1234/v1",
}
_OWN_APIS = {"claude": "anthropic", "anthropic": "anthropic", "gemini": "gemini", "google": "gemini"}
# The engine sends each of these in the words of the project's API.
_BODY_FIELDS = (
    "top_p",
    "top_k",
    "seed",
    "stop",
    "frequency_penalty",
    "presence_penalty",
    "reasoning_effort",
    "thinking",
)


class Model:
    def __init__(
        self,
        id: str = "",
        *,
        name: str | None = None,
        provider: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,  # never read: the key is the page's
        temperature: float | None = None,
        max_tokens: int | None = None,
        max_completion_tokens: int | None = None,
        max_output_tokens: int | None = None,
        extra_body: Json | None = None,
        **rest: Any,
    ) -> None:
        self.id, self.base_url, self.temperature = id, base_url, temperature
        self.name = name or type(self).__name__
        self.provider = provider or type(self).__name__
        self.max_tokens = max_tokens or max_completion_tokens or max_output_tokens
        self.extra_body = {key: rest.pop(key) for key in _BODY_FIELDS if key in rest} | (extra_body or {})
        execution.unsupported(type(self).__name__, rest)
        self.named_id = id

    def preset(self) -> Json | None:
        provider = next((start for start in _ENDPOINTS if self.provider.lower().startswith(start)), "")
        base_url = self.base_url or _ENDPOINTS.get(provider)
        api = "responses" if type(self).__name__.endswith("Responses") else _OWN_APIS.get(provider, "chat")
        return {"base_url": str(base_url), "id": str(self.named_id), "api": api} if base_url and self.named_id else None


@functools.cache
def named(name: str) -> type[Model] | None:
    """Providers differ only in their presets, so any class name will do."""
    return type(name, (Model,), {}) if name[0].isupper() or name == "xAI" else None


def in_use(given: Model | str | None) -> Model:
    """The script's model, with the id of the one that really answers."""
    if isinstance(given, str):
        provider, colon, model_id = given.partition(":")
        is_prefixed = bool(colon) and provider in _ENDPOINTS
        given = Model(model_id, provider=provider) if is_prefixed else Model(given, provider="openai")
    if not isinstance(given, Model | None):
        raise TypeError(f"model must be a model of agno.models or a string, not {type(given).__name__}")
    model = copy.copy(given or Model())
    model.id = execution.current().model_id
    return model
