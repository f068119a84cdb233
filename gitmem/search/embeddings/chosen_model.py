"""The model that this clone has chosen. It is recorded whole, so that using it needs no network."""

import json
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.ranking import choice_file
from gitmem.vcs.layout import Layout, read_small


class Choice(NamedTuple):
    name: str
    """As `gitmem embed --model` takes it."""
    revision: str
    """A digest of the files. Vectors are comparable only if this is the same."""
    network: str
    tokenizer: str
    """The paths of the ONNX file and of `tokenizer.json`."""
    pooling: str
    window: int
    """The most tokens that it reads at once."""
    width: int = 0


def unusable(cause: object) -> GitmemError:
    hint = "`gitmem embed` mends that, and `gitmem embed --off` turns it off."
    return GitmemError(f"the model cannot be used: {cause}", hint, code="model")


def chosen(layout: Layout) -> Choice:
    try:
        return Choice(**json.loads(read_small(choice_file(layout))))
    except (ValueError, TypeError):
        raise unusable(f"{choice_file(layout)} is damaged") from None
