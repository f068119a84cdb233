import re
import shlex

import click
import pytest
from support import write

from gitmem.frontends.cli.root import gitmem

COMMANDS = gitmem.list_commands(click.Context(gitmem))


def complete(cli, line):
    words = line.split(" ")
    env = {"_GITMEM_COMPLETE": "bash_complete", "COMP_WORDS": line}
    output = cli(env={**env, "COMP_CWORD": str(len(words) - 1)}).stdout
    return [line.partition(",")[2] for line in output.splitlines() if line]


def test_the_help_lists_every_command(cli):
    lines = cli("--help").stdout.splitlines()
    assert {line.split()[0] for line in lines if line} >= set(COMMANDS)
    assert [line for line in lines[1:] if line.endswith("...")] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_has_examples_that_parse(name):
    root = click.Context(gitmem, info_name="gitmem")
    command = gitmem.get_command(root, name)
    text = command.get_help(click.Context(command, root, name))
    examples = text.partition("Examples:\n")[2].splitlines()
    assert examples
    for example in examples:
        substituted = re.search(r"\$\((gitmem .*)\)", example)
        words = shlex.split(substituted[1] if substituted else re.split(" [<|] ", example)[0])
        command.make_context(name, words[words.index(name) + 1 :], root)


@pytest.mark.parametrize("command", ["list", "search x", "status"])
def test_an_empty_store_offers_a_first_step(cli, command):
    assert "gitmem add" in cli(*command.split()).stderr


def test_commands_and_ids_are_completed(cli, store):
    write(store.path, {"db/pool.md": "", "db/port.md": "", "web.md": ""})
    store.rm("port")
    assert complete(cli, "gitmem re") == ["retire", "restore", "review", "reindex"]
    assert complete(cli, "gitmem show db/") == ["db/pool"]
    assert complete(cli, "gitmem restore por") == ["port"]
    assert complete(cli, "gitmem link web part_of po") == ["pool"]


def test_completion_uses_the_named_store_and_is_silent_without_one(cli, store):
    write(store.path, {"pool.md": ""})
    assert complete(cli, "gitmem --store nowhere show p") == []
    assert complete(cli, "gitmem --store . --personal show p") == []


def test_the_completion_script_names_the_program(cli):
    assert "_GITMEM_COMPLETE=zsh_complete gitmem" in cli("completion", "zsh").stdout
