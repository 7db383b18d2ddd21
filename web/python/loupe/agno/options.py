"""What becomes of an option that Loupe does not honour.

One that guards something is an error, and so is a name that the frameworks do not have, since it may be a misspelt
guard. The frameworks' other options draw a warning.
"""

import difflib
import functools
from collections.abc import Iterable
from typing import Any

from loupe.runner import errors, execution
from loupe.runner.link import Json

# Whatever they are set on, these names are meant to hold a tool back.
_GUARD_WORDS = """
    requires_confirmation requires_user_input user_input_fields external_execution stop_after_tool_call approval_type
    requires_confirmation_tools external_execution_required_tools stop_after_tool_call_tools include_tools exclude_tools
    pre_hook post_hook tool_hooks tool_call_limit tool_choice max_turns pre_hooks post_hooks guardrails
    input_guardrails output_guardrails requires_approval needs_approval knowledge_filters
"""
GUARDS = frozenset(_GUARD_WORDS.split())


class Options:
    """The options of one class or call. `guards` and `idle` list, as words, those that Loupe does not honour."""

    def __init__(self, honoured: Iterable[str] = (), *, guards: str = "", idle: str = "") -> None:
        self.honoured, self._guards, self._idle = frozenset(honoured), frozenset(guards.split()), set(idle.split())
        self._known = self.honoured | self._guards | self._idle

    def accept(self, owner: str, given: Json, takes_any: bool = False) -> Json:
        """Returns the honoured options that have a value. With `takes_any`, only the like of a guard is an error."""
        for name, value in given.items():
            if name in self._idle or (takes_any and name not in self._known and not _is_like(name, GUARDS)):
                execution.unsupported(owner, {name: value})
            elif name not in self.honoured:
                self._refuse(owner, name, value)
        return {name: value for name, value in given.items() if name in self.honoured and value is not None}

    def check_attributes(self, owner: str, holder: object) -> None:
        """Finds the options that were set as attributes. Those that the script itself reads are its own."""
        attributes = {
            name: value
            for cls in type(holder).__mro__
            for name, value in vars(cls).items()
            if not hasattr(value, "__get__")
        }
        for name, value in (attributes | getattr(holder, "__dict__", {})).items():
            if name.startswith("_") or name in self.honoured:
                continue
            script = execution.current()
            if name in self._guards:
                self._refuse(owner, name, value)
            elif name in self._idle:
                if not script.names.reads(name):
                    execution.unsupported(owner, {name: value}, script.names.line_of(name))
            elif _is_like(name, GUARDS):
                if not script.names.reads(name, of="self"):
                    self._refuse(owner, name, value)
            elif _is_like(name, self.honoured | self._guards) and not script.names.reads(name):
                self._refuse(owner, name, value)

    def _refuse(self, owner: str, name: str, value: Any) -> None:
        after = errors.calling_line()
        line = execution.current().names.line_of(name, after) or after
        if name not in self._guards:
            nearest = difflib.get_close_matches(name, self._known, cutoff=0)
            fix = {"from": name, "to": nearest[0]} if _is_like(name, frozenset(nearest), 0.75) else None
            execution.report("error", f"{owner} has no option {name}. Nearest: {', '.join(nearest)}.", line, fix=fix)
        elif value is not None and bool(value) != (name == "send_media_to_model"):  # which guards when it is off
            message = f"Loupe cannot apply the guard {name} of {owner}, so nothing runs while it is set."
            execution.report("error", f"{message} A tool takes requires_confirmation, pre_hook and tool_hooks.", line)


@functools.cache
def _is_like(name: str, names: frozenset[str], likeness: float = 0.85) -> bool:
    return bool(difflib.get_close_matches(name.lower(), names, 1, likeness))


# Agno's own, those of its first version, and PraisonAI's.
AGENT_GUARDS = """
    pre_hooks post_hooks input_schema knowledge_filters send_media_to_model
    guardrails guardrail approval hooks verification_hooks autonomy sandbox run_on tools_run_on interrupt_controller
"""
AGENT_IDLE = """
    fallback_config fallback_models overwrite_db_session_state enable_agentic_state cache_session search_past_sessions
    num_past_sessions_to_search num_past_session_runs_in_search search_session_history num_history_sessions checkpoint
    memory_manager enable_agentic_memory update_memory_on_run enable_user_memories add_memories_to_context
    enable_session_summaries add_session_summary_to_context session_summary_manager compress_tool_results
    compression_manager num_history_messages max_tool_calls_from_history store_media store_tool_messages
    store_history_messages enable_agentic_knowledge_filters add_knowledge_to_context knowledge_retriever
    references_format skills reasoning reasoning_model reasoning_agent reasoning_min_steps reasoning_max_steps
    search_knowledge add_search_knowledge_instructions update_knowledge read_tool_call_history system_message_role
    introduction build_context use_instruction_tags add_location_to_context datetime_format timezone_identifier
    resolve_in_context learning add_learnings_to_context additional_input user_message_role build_user_context retries
    delay_between_retries exponential_backoff parser_model parser_model_prompt output_model
    output_model_prompt structured_outputs use_json_mode save_response_to_file followups num_followups followup_model
    store_events events_to_skip culture_manager enable_agentic_culture update_cultural_knowledge add_culture_to_context
    debug_level telemetry mode respond_directly determine_input_for_members delegate_to_all_members max_iterations
    add_team_history_to_members num_team_history_runs add_member_tools_to_context share_member_interactions
    get_member_information_tool store_member_responses stream_member_events show_members_responses
    callable_members_cache_key

    agent_id team_id session_name show_tool_calls storage memory context add_context resolve_context retriever
    add_references response_model monitoring extra_data add_history_to_messages num_history_responses
    add_datetime_to_instructions add_name_to_instructions add_location_to_instructions add_state_in_messages
    add_memory_references add_session_summary_references stream_intermediate_steps success_criteria
    enable_agentic_context enable_team_history read_team_history

    base_url api_key auth toolsets handoffs planning reflection rules web output execution templates caching
    self_improve tool_config learn backend runtime tool_search message_steering retry allow_delegation
    allow_code_execution code_execution_mode auto_save rate_limiter cli_backend verbose self_reflect min_reflect
    max_reflect reflect_llm function_calling_llm max_iter max_rpm max_execution_time max_retry_limit cache
    knowledge_config use_system_prompt reasoning_steps respect_context_window max_guardrail_retries
"""
