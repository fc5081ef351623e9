"""A type checker catches these slips. Without one, they must neither break the agent nor pass unseen."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any, TypeVar, cast, get_args, get_origin

from ._guard import warn_once
from ._scope import Scope

Word = TypeVar("Word", bound=Callable[..., Any])


def forgiving(word: Word) -> Word:
    """Warns of a misspelt option, and takes a decorator that lacks its parentheses."""
    signature = inspect.signature(word)
    *named, options = signature.parameters.values()
    known = {parameter.name for parameter in named} | get_args(options.annotation)[0].__optional_keys__
    has_body = get_origin(signature.return_annotation) is Scope

    @functools.wraps(word)
    def forgiven(self: object, /, *args: object, **given: object) -> object:
        for name in given.keys() - known:
            warn_once(f"option {word.__name__} {name}", f"{word.__name__} has no option {name}, so it was left out")
        if has_body and len(args) == 1 and type(args[0]) in (FunctionType, MethodType):
            return word(self, **given)(args[0])
        return word(self, *args, **given)

    return cast(Word, forgiven)
