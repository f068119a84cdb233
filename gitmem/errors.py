"""Every failure that a caller can act on. Each says what happened and what to do."""

import errno
from collections.abc import Collection, Sequence

DISK_IS_FULL = "the disk is full"
MAKE_ROOM = "Make room, then try again. Nothing that was saved earlier is lost."


class GitmemError(Exception):
    """An operation failed. `code` is stable; `message` and `hint` are for people."""

    code = "failed"

    def __init__(self, message: str, hint: str = "", *, code: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        if code is not None:
            self.code = code


class InvalidInput(GitmemError):
    """An argument cannot be used as given."""

    code = "invalid-input"


class NotFound(GitmemError):
    """No memory or commit has that name."""

    code = "not-found"


class AmbiguousName(NotFound):
    """Several memories have that name."""

    code = "ambiguous-name"

    def __init__(self, name: str, candidates: Sequence[str] = ()) -> None:
        super().__init__(f"'{name}' could be {some_of(candidates)}", "Give the full id.")
        self.candidates = tuple(candidates)


class Conflict(GitmemError):
    """The state of the store or of git forbids the write."""

    code = "conflict"


class StaleRevision(Conflict):
    """The memory changed after the caller read it."""

    code = "stale-revision"

    def __init__(self, message: str) -> None:
        super().__init__(message, "Nothing was saved. Read it again, then apply your edit.")


class CodeChanged(Conflict):
    """Cited code changed again after it was shown. `diff` shows it as it is now."""

    code = "code-changed"

    def __init__(self, resources: Sequence[str], diff: str) -> None:
        super().__init__(f"the code of {some_of(resources)} has changed since you saw it")
        self.advice = "Nothing was saved. If the memory still holds for this, say so again:"
        self.diff, self.hint = diff, f"{self.advice}\n{diff}"


class UnsavedEdits(Conflict):
    code = "unsaved"

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} has unsaved edits", "Nothing was changed. Save it, then retry.")


class SecretFound(GitmemError):
    """The write would put a credential into history."""

    code = "secret"

    def __init__(self, where: str, kind: str = "a credential") -> None:
        super().__init__(f"{where} holds what looks like {kind}")
        self.hint = (
            "Nothing was saved: history would keep it for good. "
            "Say where the secret is kept instead, or pass --allow-secret."
        )


class TooLarge(GitmemError):
    code = "too-large"

    def __init__(self) -> None:
        super().__init__("the text is over 1 MiB", "Nothing was saved. Split it into several.")


def explained(error: Exception) -> GitmemError:
    """Turn any exception into an error that a front end can report."""
    if isinstance(error, GitmemError):
        return error
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return GitmemError(f"{where}{DISK_IS_FULL}", MAKE_ROOM, code="io")
        hint = "Check the permissions, and that the disk has room."
        return GitmemError(f"{where}{error.strerror or error}", hint, code="io")
    if isinstance(error, UnicodeError):
        return InvalidInput("an argument is not UTF-8", "Pass it as UTF-8.", code="encoding")
    hint = "This is a fault in gitmem. GITMEM_DEBUG=1 shows where; please report it."
    return GitmemError(f"{type(error).__name__}: {error}", hint, code="internal")


def require_one_of(choices: Collection[str], value: str, what: str) -> None:
    """Refuse a value that is not among the choices. `what` names one, as in "an order"."""
    if value not in choices:
        raise InvalidInput(f"'{value}' is not {what}", f"Use one of {', '.join(choices)}.")


def some_of(names: Sequence[str], most: int = 8) -> str:
    """Join names with commas for a message, as in "a, b and 3 more" if there are over `most`."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")
