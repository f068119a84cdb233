"""What all tools share: checked arguments, the caller's view of the stores, and errors."""

import ast
import json
from abc import abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from gitmem.delivery.framing import escaped, framed, quoted
from gitmem.errors import CodeChanged, GitmemError, InvalidInput, NotFound, explained
from gitmem.model.printable import printable, shortened
from gitmem.reads.show import Memory
from gitmem.store import Store
from gitmem.store.agents import Agent
from gitmem.store.clone import Clone
from gitmem.store.past import AgentPast
from gitmem.store.reviewing import Reviewer
from gitmem.writes.intent import WriteOptions

_LONGEST_ERROR = 600
_SPACES_COUNT = ("old_text", "new_text")
_NOTHING_AS_TEXT = ("null", "None", "0", "{}")
# These errors repeat only what the agent sent. Any other may name or quote a memory.
_WITHOUT_STORE_TEXT = ("usage", "untrusted", "unknown-id")
_UNTRUSTED = (
    "This project's store came with a clone, and the user has not trusted it yet. That is theirs "
    "to decide, with `gitmem trust`."
)
# These replace the store's hints, which name command-line flags that a tool does not have.
_HINTS = {
    "secret": "Nothing was saved. Say where the secret is kept, without its value.",
    "name-taken": "Nothing was saved. `update` that memory, or name it in `supersedes`.",
    "no-match": "Nothing was saved. `old_text` must match the memory's text exactly.",
}


def _as_list(value: object) -> object:
    """Models also send a list as one item or as JSON or Python text, and pad it with blanks."""
    if isinstance(value, str) and (text := value.strip()).startswith("["):
        read = ast.literal_eval if text[1:].lstrip().startswith("'") else json.loads
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = read(text)
    items = [value] if isinstance(value, str) else value
    return [one for one in items if not _is_blank(one)] if isinstance(items, list) else items


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


Id = Annotated[str, Field(min_length=1, description="A memory's id")]
Words = Annotated[list[str], BeforeValidator(_as_list)]
InPersonal = Annotated[bool, Field(description="Look only in the personal store")]


class ToolCall:
    def __init__(self, store: Store, actor: str, session: str) -> None:
        self._store = store
        self._clone = Clone(store)
        self._caller = WriteOptions(actor=actor, session=session)
        self.agent = Agent(store, session, actor, self._clone.subagent(session))
        self.past = AgentPast(store, session)
        self.reviewer = Reviewer(self.agent)

    def options(self, reason: str = "", revision: str | None = None) -> WriteOptions:
        """The options for a write. No argument sets the actor: an agent cannot say who it is."""
        return {**self._caller, "reason": reason, "if_revision": revision}

    def store(self, personal: bool) -> Store:
        if personal:
            return Store.open(personal=True, origin=self._clone.origin)
        if self.untrusted_notice:
            raise GitmemError(_UNTRUSTED, code="untrusted")
        return self._store

    @property
    def untrusted_notice(self) -> str:
        """A notice that the project's store was left out as untrusted, or "" if it is trusted."""
        return "" if self._clone.is_trusted else _UNTRUSTED

    def find(self, name: str, personal: bool) -> tuple[Store, Memory]:
        """Find a readable memory in the project's store, or else in the personal one."""
        for store in self.agent.stores:
            if not personal or is_personal(store):
                with suppress(NotFound):
                    return store, self._find_in(store, name)
        raise self._unknown(name)

    def _find_in(self, store: Store, name: str) -> Memory:
        """Like `show`, but errors suggest no other ids, as the agent may be barred from those."""
        try:
            memory = store.show(name)
        except NotFound:
            raise self._unknown(name) from None
        if not self.agent.may_read(store, memory.id):
            raise self._unknown(name)
        return memory

    def link_target(self, store: Store, name: str) -> str:
        """The id of a link's target, which must be in the same store."""
        try:
            return self._find_in(store, name).id
        except NotFound:
            self.find(name, personal=False)
        hint = "Nothing was saved. Only memories of one store can be linked."
        raise InvalidInput(f"'{name}' is in the other store", hint)

    def _unknown(self, name: str) -> NotFound:
        hint = self.untrusted_notice or "`recall` finds memories, and gives their ids."
        return NotFound(
            f"no memory that agents may read here has the id '{name}'", hint, code="unknown-id"
        )


class Tool(BaseModel):
    """A tool's fields are its arguments, and its docstring is its description."""

    model_config = ConfigDict(extra="forbid")
    name: ClassVar[str]

    @abstractmethod
    def run(self, call: ToolCall) -> str: ...

    @classmethod
    def about(cls) -> str:
        return " ".join((cls.__doc__ or "").split())

    @classmethod
    def inputs(cls) -> dict[str, Any]:
        """The arguments' JSON schema, less titles and empty defaults, to save a model's context."""
        schema = cls.model_json_schema()
        for one in schema["properties"].values():
            del one["title"]
            if not one.get("default"):
                one.pop("default", None)
        return {key: value for key, value in schema.items() if key not in ("title", "description")}

    @classmethod
    def checked(cls, arguments: dict[str, Any]) -> Self:
        given = {
            key: value for key, value in arguments.items() if not cls._is_filler(key, arguments)
        }
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = (
                f"{one['loc'][0]}: "
                + ("unknown argument" if one["type"] == "extra_forbidden" else one["msg"].lower())
                for one in error.errors()
            )
            takes = ", ".join(cls.model_fields) or "nothing"
            hint = f"Nothing was done. {cls.name} takes: {takes}."
            raise InvalidInput("; ".join(faults), hint, code="usage") from None

    @classmethod
    def _is_filler(cls, key: str, arguments: dict[str, Any]) -> bool:
        """Some models send null, a blank or 0, even as text, for what they mean to leave out."""
        value = arguments[key]
        if (field := cls.model_fields.get(key)) is None:
            return False
        if key in _SPACES_COUNT:  # Beside a real passage, a space is meant.
            return value is None or all(
                arguments.get(one) in (None, "", " ") for one in _SPACES_COUNT
            )
        is_nothing = value in (0, [], {}) or (
            field.annotation is not str and value in _NOTHING_AS_TEXT
        )
        return _is_blank(value) or (is_nothing and not field.is_required())


def is_personal(store: Store) -> bool:
    return Clone(store).is_personal


def recorded(lines: Iterable[str]) -> str:
    """Ids and messages that hold a store's text, in a frame."""
    return framed("\n".join(quoted(printable(line)) for line in lines))


def refusal(cause: Exception) -> str:
    error = explained(cause)
    message = f"{shortened(error.message, _LONGEST_ERROR).rstrip('.')}."
    if error.code in _WITHOUT_STORE_TEXT:
        return escaped(f"{message} {error.hint}".rstrip())
    if isinstance(error, CodeChanged):
        return f"{error.advice}\n" + framed(quoted(f"{message}\n{error.diff}"))
    if error.code in _HINTS:
        return f"{_HINTS[error.code]}\n{recorded([message])}"
    return f"It was not done:\n{recorded([f'{message} {error.hint}'])}"
