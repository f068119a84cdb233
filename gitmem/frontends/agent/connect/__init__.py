"""Connects a host to gitmem by editing its settings, and tells whether that works."""

from gitmem.frontends.agent.connect.checking import Checkup, Probe, check
from gitmem.frontends.agent.connect.connecting import Connection, connect, disconnect
from gitmem.frontends.agent.connect.files import FileChange
from gitmem.frontends.agent.connect.states import HostState, hosts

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
