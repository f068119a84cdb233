"""Pins that users have stored must verify for ever.

If one of these fails, a tokeniser has changed what it makes of a text. Do not renew the pins:
undo that change, or make it a new version beside the old one.
"""

import json
from pathlib import Path

import pytest

from gitmem.citations.judging import in_own_file
from gitmem.citations.lexing.languages import LANGUAGES
from gitmem.citations.pins import pin_of
from gitmem.citations.resources import target_of
from gitmem.citations.source_file import SourceFile

STORED = json.loads(Path(__file__).with_name("stored_pins.json").read_text("utf-8"))


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["sources"][0]["resource"])
def test_a_stored_pin_still_finds_its_code(stored):
    for entry in stored["sources"]:
        target = target_of(entry["resource"])
        file = SourceFile(target.path, f"{stored['text']}\n\n".encode())  # Not the same blob.
        assert in_own_file(target, pin_of(entry), file).state == "fresh"


def test_every_tokeniser_has_stored_pins():
    assert {pin_of(stored["sources"][0]).language for stored in STORED} == LANGUAGES
