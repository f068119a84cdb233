"""Finds the model that `--with` names."""

from gitmem.errors import InvalidInput
from gitmem.learning.models.base import Model
from gitmem.learning.models.endpoint import Endpoint
from gitmem.learning.models.programs import PROGRAMS

USUAL_TIMEOUT_SECONDS = 120
_LONGEST_TIMEOUT_SECONDS = 86_400


def model_named(name: str, model: str | None = None, timeout: float | None = None) -> Model:
    timeout = USUAL_TIMEOUT_SECONDS if timeout is None else timeout
    if not 0 < timeout <= _LONGEST_TIMEOUT_SECONDS:
        raise InvalidInput("the timeout is out of range", "Give a number of seconds, such as 300.")
    if model and not model.isprintable():
        raise InvalidInput(f"{model!r} is not a model's name", "Give one line.")
    name = name.strip()
    if name.lower().startswith(("http://", "https://")):
        return Endpoint(name, model, timeout)
    if program := PROGRAMS.get(name.lower()):
        return program(model, timeout)
    hint = f"Use {', '.join(PROGRAMS)}, or a URL such as http://localhost:11434/v1."
    raise InvalidInput(f"'{name}' cannot be asked for memories", hint)
