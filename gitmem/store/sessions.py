"""The methods that record and show what agents did."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Unpack

from gitmem.store.base import Base

if TYPE_CHECKING:
    from gitmem.sessions.results import Lineage, Proof
    from gitmem.writes.intent import WriteOptions


class SessionMethods(Base):
    def prove(
        self,
        name: str,
        command: Sequence[str],
        *,
        confirm: bool = False,
        on_output: Callable[[bytes], object] | None = None,
        **options: Unpack[WriteOptions],
    ) -> Proof:
        """Run a program with its arguments, here, and record the run as evidence for a memory.

        With `confirm`, a pass makes the memory machine-confirmed. A run that fails is no error.
        """
        from gitmem.sessions.proving import ProofAttempt

        attempt = ProofAttempt(name, command, confirm, options.get("op_id"))
        write = partial(
            self._gateway.write,
            "prove",
            attempt.fill,
            options,
            name=name,
            command=command,
            confirm=confirm,
        )
        written = write(dry_run=True)
        if attempt.is_due:
            attempt.run(self._gateway.layout, on_output)
            written = write()
        return self._gateway.read(lambda view: attempt.proof(view, written))

    def sessions(self, id: str | None = None) -> Lineage:
        """The lineage graph of the latest sessions and runs; or of one session, with its turns."""
        from gitmem.sessions.showing import sessions

        return sessions(self._gateway, id)

    def run_output(self, run: str) -> str:
        """The end of what a run printed, as plain text, if this clone still has it."""
        from gitmem.sessions.runs import output_of

        return output_of([one.layout for one in self._gateway.with_personal()], run)
