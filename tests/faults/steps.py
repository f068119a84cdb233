"""Cuts a write short at one of its steps: a call that changes a file, runs git or makes a commit.

The writer is a forked process, so the patches and the kill touch nothing else.
"""

import builtins
import errno
import os
import signal
import subprocess
import traceback
from itertools import count
from typing import NamedTuple

import pygit2

from gitmem import GitmemError

STEPS = [
    *((os, name) for name in ("replace", "rename", "unlink", "link", "fsync", "rmdir")),
    *((subprocess.Popen, "__init__"), (builtins, "open"), (os, "mkdir")),
    *((pygit2.Repository, "create_commit"), (pygit2.Repository, "TreeBuilder")),
]


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fail():
    raise OSError(errno.EIO, "Input/output error")


def interrupt():
    raise KeyboardInterrupt


class Ending(NamedTuple):
    acknowledged: bool
    steps: int | None


def run(action, at=None, how=None):
    """Any error but the ones that callers are told to expect fails the test."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with open(reading) as pipe:
            said = pipe.read()
        assert status == 0 or (how is kill and status == -signal.SIGKILL), said
        return Ending(said.isdecimal(), int(said) if said.isdecimal() else None)
    status = 0
    try:
        steps = _count_steps(at, how)
        action()
        os.write(writing, b"%d" % next(steps))
    except (OSError, GitmemError, KeyboardInterrupt):
        pass
    except BaseException:  # noqa: BLE001
        os.write(writing, traceback.format_exc().encode())
        status = 1
    finally:
        os._exit(status)


def _count_steps(at, how):
    steps = count()

    def counted(name, call):
        def step(*arguments, **keywords):
            if _changes_something(name, arguments) and next(steps) == at:
                how()
            return call(*arguments, **keywords)

        return step

    for owner, name in STEPS:
        setattr(owner, name, counted(name, getattr(owner, name)))
    return steps


def _changes_something(name, arguments):
    if name == "open":
        return len(arguments) > 1 and "r" not in arguments[1]
    return name not in ("unlink", "mkdir") or os.path.exists(arguments[0]) == (name == "unlink")
