"""The module system of each language."""

from gitmem.indexed.linking.systems.base import System
from gitmem.indexed.linking.systems.c import C
from gitmem.indexed.linking.systems.ecmascript import EcmaScript
from gitmem.indexed.linking.systems.go import Go
from gitmem.indexed.linking.systems.java import Java
from gitmem.indexed.linking.systems.python import Python
from gitmem.indexed.linking.systems.rust import Rust

SYSTEMS: dict[str, type[System]] = {
    "python": Python,
    "javascript": EcmaScript,
    "typescript": EcmaScript,
    "go": Go,
    "rust": Rust,
    "java": Java,
    "c": C,
    "cpp": C,
}
