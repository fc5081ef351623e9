"""Frameworks hand a tool their context beside its arguments. It holds the whole history, and often credentials."""

import inspect
import re
from functools import lru_cache

# Base classes, by their top package. Nothing is imported, as the application may have none of them.
_CLASSES = {
    "pydantic_ai": {"RunContext"},
    "agents": {"RunContextWrapper"},
    "langchain_core": {"BaseCallbackManager", "BaseRunManager", "_DirectlyInjectedToolArg"},
    "langgraph": {"ToolRuntime", "Runtime", "BaseStore"},
    "google": {"ReadonlyContext", "InvocationContext"},
    "mcp": {"Context", "RequestContext", "ServerRequestContext"},
    "fastmcp": {"Context"},
    "strands": {"ToolContext"},
    "agno": {"RunContext"},
    "workflows": {"Context"},
    "agent_framework": {"FunctionInvocationContext"},
    "livekit": {"RunContext"},
}
# LangChain injects plain values too, and goes by these annotations.
_INJECTED = re.compile(r"\b(?:RunnableConfig|InjectedToolArg|InjectedState|InjectedStore)\b")


def is_injected(parameter: inspect.Parameter) -> bool:
    return bool(_INJECTED.search(str(parameter.annotation)))


def is_context(value: object) -> bool:
    """A model cannot write such a value, so it cannot keep an argument off the record."""
    # LangChain's config is a plain dict.
    kind: type = type(value.get("callbacks") if type(value) is dict else value)
    return _is_context_class(kind)


@lru_cache(256)
def _is_context_class(kind: type) -> bool:
    return any(base.__name__ in _CLASSES.get(str(base.__module__).partition(".")[0], ()) for base in kind.__mro__)
