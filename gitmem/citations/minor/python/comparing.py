"""Walks two syntax trees together, and allows them to differ only in minor ways."""

import ast
from collections.abc import Sequence
from typing import Any

from gitmem.citations.lexing.tokens import word_set
from gitmem.citations.minor.change import FOR_ANNOTATIONS, WORD, differing
from gitmem.citations.minor.python.run_time import (
    Definition,
    Function,
    Module,
    has_marker_defaults,
    is_inert,
    variables_of,
)
from gitmem.citations.strict.python import HOLDS_CODE
from gitmem.index.query import STOP_WORDS

_VARIABLES = {(ast.Name, "id"), (ast.ExceptHandler, "name"), (ast.MatchAs, "name")}
_SPELLING = word_set("typing t union optional none")


class Differs(Exception):
    """The trees differ in a way that is not minor."""


class Comparison:
    def __init__(self, old: Module, new: Module) -> None:
        self._modules = old, new
        self._renames: set[tuple[str, str]] = set()
        self.words: set[str] = set()
        self.pairs: list[tuple[Any, Any]] = []
        """The nodes that have lines, each with its counterpart."""

    def compare(
        self, old: Any, new: Any, scopes: tuple[list[Definition], list[Definition]]
    ) -> None:
        """Compare two nodes, lists or values, which stand in these definitions."""
        if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            for pair in zip(old, new, strict=True):
                self.compare(*pair, scopes)
        elif isinstance(old, ast.AST) and isinstance(new, ast.AST):
            self._nodes(old, new, scopes)
        elif type(old) is not type(new) or old != new:
            raise Differs

    def _nodes(self, old: Any, new: Any, scopes: tuple[list[Definition], list[Definition]]) -> None:
        if hasattr(old, "lineno"):
            self.pairs.append((old, new))
        if isinstance(old, ast.AnnAssign) or isinstance(new, ast.AnnAssign):
            was, now = (getattr(one, "annotation", None) for one in (old, new))
            self._annotations(was, now, scopes)
            self.compare(_assignment(old), _assignment(new), scopes)
            return
        if type(old) is not type(new):
            raise Differs
        in_function = any(isinstance(one, Function) for one in scopes[0])
        if isinstance(old, Definition):
            scopes = [*scopes[0], old], [*scopes[1], new]
        for field in old._fields:
            was, now = getattr(old, field), getattr(new, field)
            if field in ("annotation", "returns"):
                self._annotations(was, now, scopes)
            elif field == "body" and isinstance(old, Definition | ast.Module):
                self._docstrings(old, new, scopes)
                self.compare(_past_docstring(old), _past_docstring(new), scopes)
            elif (type(old), field) in _VARIABLES and in_function and was and now:
                self._renames.add((was, now))
            elif field != "kind":  # The `u` of a string.
                self.compare(was, now, scopes)
        if isinstance(old, ast.Nonlocal):
            self._renames.update(zip(old.names, new.names, strict=True))
        if isinstance(old, Function) and not in_function:
            self._check_renames(old, new)

    def _check_renames(self, old: Function, new: Function) -> None:
        renames, self._renames = self._renames, set()
        if not len(renames) == len(dict(renames)) == len({now for _, now in renames}):
            raise Differs  # Two variables became one, or one two.
        if renamed := {was: now for was, now in renames if was != now}:
            (before, was_private), (after, is_private) = variables_of(old), variables_of(new)
            # A name that is on both sides was left behind somewhere, or has captured another.
            if not (
                {*renamed} <= was_private - after and {*renamed.values()} <= is_private - before
            ):
                raise Differs
            self.words.update(renamed, renamed.values())

    def _annotations(
        self, old: ast.expr | None, new: ast.expr | None, scopes: Sequence[list[Definition]]
    ) -> None:
        if old and new:
            self.pairs.append((old, new))
        texts = [ast.unparse(one) if one else "" for one in (old, new)]
        if texts[0] == texts[1]:
            return
        for module, scope, annotation in zip(self._modules, scopes, (old, new), strict=True):
            has_markers = (
                scope and isinstance(scope[-1], Function) and has_marker_defaults(scope[-1])
            )
            acts = annotation and not is_inert(annotation)
            if acts or has_markers or module.may_read_annotations(scope):
                raise Differs
        was, now = (WORD.findall(text) for text in texts)
        is_respelled = _meaning(was) == _meaning(now)
        self.words.update(differing(was, now) if is_respelled else (*was, *now))
        self.words.update(FOR_ANNOTATIONS)

    def _docstrings(self, old: Any, new: Any, scopes: Sequence[list[Definition]]) -> None:
        was, now = (ast.get_docstring(one) or "" for one in (old, new))
        if was and now:
            self.pairs.append((old.body[0], new.body[0]))
        if was == now:
            return
        has_tests = HOLDS_CODE.split(was, 1)[1:] != HOLDS_CODE.split(now, 1)[1:]
        if has_tests or any(map(Module.may_read_docstring, self._modules, scopes)):
            raise Differs
        words = differing(WORD.findall(was), WORD.findall(now))
        self.words.update({word.lower() for word in words} - STOP_WORDS, ["docstring"])


def _assignment(node: ast.AST) -> list[Any]:
    if isinstance(node, ast.AnnAssign):
        return [[node.target], node.value, bool(node.simple)]
    if isinstance(node, ast.Assign):
        return [node.targets, node.value, isinstance(node.targets[0], ast.Name)]
    raise Differs


def _past_docstring(node: Definition | ast.Module) -> list[ast.stmt]:
    return node.body if ast.get_docstring(node, clean=False) is None else node.body[1:]


def _meaning(words: list[str]) -> tuple[list[str], int]:
    """The same for `typing.Optional[List[str]]` as for `list[str] | None`."""
    lowered = [word.lower() for word in words]
    nullable = lowered.count("optional") + lowered.count("none")
    return [word for word in lowered if word not in _SPELLING], nullable
