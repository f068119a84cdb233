"""The model that this clone has chosen, saved with its paths and settings so it works offline."""

import json
from typing import NamedTuple

from gitmem.errors import GitmemError
from gitmem.files import read_small
from gitmem.search.embeddings import choice_file
from gitmem.vcs.layout import Layout


class ChosenModel(NamedTuple):
    name: str
    """The name or folder, as `gitmem embed --model` takes it."""
    revision: str
    """A digest of the files. Vectors are comparable only if this is the same."""
    network: str
    tokenizer: str
    """The paths of the ONNX file and of `tokenizer.json`."""
    pooling: str
    window: int
    """The most tokens that the model reads at once."""
    width: int = 0


def unusable(cause: object) -> GitmemError:
    hint = "`gitmem embed` mends that, and `gitmem embed --off` turns it off."
    return GitmemError(f"the model cannot be used: {cause}", hint, code="model")


def chosen(layout: Layout) -> ChosenModel:
    try:
        return ChosenModel(**json.loads(read_small(choice_file(layout))))
    except (ValueError, TypeError):
        raise unusable(f"{choice_file(layout)} is damaged") from None
