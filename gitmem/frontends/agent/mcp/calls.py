"""What all tools share: checked arguments, the caller's view of the stores, and errors."""

import inspect
from abc import abstractmethod
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from gitmem.activity import journal
from gitmem.errors import GitmemError, InvalidInput, NotFound, explained
from gitmem.home import personal_folder
from gitmem.model.printable import printable
from gitmem.reads.show import Memory
from gitmem.store import Store
from gitmem.store.audience import Audience
from gitmem.writes.intent import WriteOptions

_LONGEST_ERROR = 600
_UNTRUSTED = (
    "This project's store came with a clone, and the user has not trusted it yet. That is theirs "
    "to decide, with `gitmem trust`."
)
# The store's own hints name flags of the command line.
_HINTS = {
    "secret": "Nothing was saved. Say where the secret is kept, without its value.",
    "name-taken": "Nothing was saved. `update` that memory, or name it in `supersedes`.",
    "no-match": "Nothing was saved. `old_text` must match the memory's text exactly.",
}

Id = Annotated[str, Field(min_length=1, description="A memory's id")]
Words = Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]
InPersonal = Annotated[bool, Field(description="Look only in the personal store")]


class Call:
    def __init__(self, store: Store, actor: str, session: str) -> None:
        self._store = store
        self.origin, self.actor, self.session = store._origin, actor, session
        self.audience = Audience(store, session, via=self.origin, actor=actor)

    def options(self, reason: str = "", revision: str | None = None) -> WriteOptions:
        """A tool's arguments never reach these: an agent cannot choose who it is."""
        return WriteOptions(
            actor=self.actor, session=self.session, reason=reason, if_revision=revision
        )

    def note(self, store: Store, tool: str, memory_id: str) -> None:
        """Journal a read. The audience journals what it tells, and the writer what it writes."""
        layout = store._home.layout
        journal.record(layout, self.session, self.origin, tool, actor=self.actor, read=[memory_id])

    def store(self, personal: bool) -> Store:
        if personal:
            return Store.open(personal=True, origin=self.origin)
        if self.withheld:
            raise GitmemError(_UNTRUSTED, code="untrusted")
        return self._store

    @property
    def withheld(self) -> str:
        """What to add to an answer, if the project's store was left out of it."""
        return "" if self._store._home.is_trusted else _UNTRUSTED

    def find(self, name: str, personal: bool) -> tuple[Store, Memory]:
        """In the project's store, or else the personal one."""
        for store in self.audience.stores:
            if not personal or is_personal(store):
                with suppress(NotFound):
                    return store, self._find_in(store, name)
        raise self._unknown(name)

    def _find_in(self, store: Store, name: str) -> Memory:
        """Errors name no other memory, as the agent may not be allowed to know of it."""
        try:
            memory = store.show(name)
        except NotFound:
            raise self._unknown(name) from None
        if not self.audience.permits(store, memory.id):
            raise self._unknown(name)
        return memory

    def find_beside(self, store: Store, name: str) -> str:
        """The id of a memory that one of this store is to link to."""
        try:
            return self._find_in(store, name).id
        except NotFound:
            self.find(name, personal=False)
        hint = "Nothing was saved. Only memories of one store can be linked."
        raise InvalidInput(f"'{name}' is in the other store", hint)

    def _unknown(self, name: str) -> NotFound:
        hint = self.withheld or "`recall` finds memories, and gives their ids."
        return NotFound(f"no memory that agents may read here has the id '{name}'", hint)


class Tool(BaseModel):
    """A tool's fields are its arguments, and its docstring is its description."""

    model_config = ConfigDict(extra="forbid")
    name: ClassVar[str]

    @abstractmethod
    def run(self, call: Call) -> str: ...

    @classmethod
    def about(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())

    @classmethod
    def inputs(cls) -> dict[str, Any]:
        """The JSON schema, without what only takes room in a model's context."""
        schema = cls.model_json_schema()
        for one in schema["properties"].values():
            del one["title"]
            if not one.get("default"):
                one.pop("default", None)
        return {key: value for key, value in schema.items() if key not in ("title", "description")}

    @classmethod
    def checked(cls, arguments: dict[str, Any]) -> Self:
        # Some models send null for each argument that they leave out.
        given = {k: v for k, v in arguments.items() if v is not None or k not in cls.model_fields}
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = (
                f"{one['loc'][0]}: "
                + ("unknown argument" if one["type"] == "extra_forbidden" else one["msg"].lower())
                for one in error.errors()
            )
            hint = (
                f"Nothing was done. {cls.name} takes: {', '.join(cls.model_fields) or 'nothing'}."
            )
            raise InvalidInput("; ".join(faults), hint) from None


def is_personal(store: Store) -> bool:
    return str(store.path) == personal_folder()


def refusal(cause: Exception) -> str:
    error = explained(cause)
    hint = _HINTS.get(error.code, error.hint)
    return f"{clipped(error.message, _LONGEST_ERROR).rstrip('.')}. {hint}".rstrip()


def clipped(text: str, most: int) -> str:
    """One line of at most so many characters."""
    line = printable(text[: most + 1])
    return line if len(line) <= most else line[: most - 1] + "…"
