"""What `learn` needs of a model, and how asking one can fail."""

from typing import Protocol

from gitmem.model.printable import shortened
from gitmem.model.secrets import redact

_LONGEST_CAUSE = 300


class Model(Protocol):
    name: str
    """For the `generated` key of its memories."""
    recipient: str
    """Who gets the sessions, in words."""

    def answer(self, request: str) -> str: ...


class ModelFailure(Exception):
    """One request failed. Its message may quote the other side, so it is redacted and cut."""

    def __init__(self, cause: str) -> None:
        super().__init__(shortened(" ".join(redact(cause).split()), _LONGEST_CAUSE))


class BadAnswer(ModelFailure):
    """The model is there, but this request or its answer was no good."""


class Unavailable(ModelFailure):
    """No other request would fare better now, as after a rate limit or with no login."""
