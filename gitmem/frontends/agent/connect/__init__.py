"""Connects a host to gitmem by editing its settings, and tells whether that works."""

from gitmem.agent.connect.checking import Checkup, Probe, check
from gitmem.agent.connect.connecting import Connection, connect, disconnect
from gitmem.agent.connect.files import FileChange
from gitmem.agent.connect.states import HostState, hosts

__all__ = [
    "Checkup",
    "Connection",
    "FileChange",
    "HostState",
    "Probe",
    "check",
    "connect",
    "disconnect",
    "hosts",
]
