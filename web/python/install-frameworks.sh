#!/usr/bin/env bash
# Installs the frameworks for CPython, at the versions that the site ships. The tests of internal/service use them.
set -euo pipefail
cd "$(dirname "$0")"

home=../../.cache/frameworks
# The site's rpds-py needs a newer Python than the tests do, and has no part in a schema.
pins=$(grep -o '^[^# ]*==[^ ]*' packages.lock | grep -v '^rpds-py')
[ "$pins" != "$(cat "$home/pins" 2>/dev/null)" ] || exit 0

python3 -m venv --clear "$home"
echo "$pins" >"$home/constraints"
"$home/bin/pip" install --quiet --disable-pip-version-check --no-compile --constraint "$home/constraints" \
  agno anthropic fastmcp langchain langchain-anthropic langchain-openai openai-agents pydantic-ai-slim smolagents
# The runner writes no bytecode, and compiling every file would take longer than importing those in use.
AGNO_TELEMETRY=false PYTHONDONTWRITEBYTECODE= "$home/bin/python" -c '
import agents, agno.tools.function, anthropic.resources.messages, fastmcp.client, fastmcp.server.server, langchain.agents
import langchain_anthropic, langchain_openai, openai.resources.chat, pydantic_ai.models.openai, smolagents'
mv "$home/constraints" "$home/pins"
