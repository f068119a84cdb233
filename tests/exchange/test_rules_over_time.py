"""Imported rules follow their files, until someone edits them in the store."""

import shlex

import pytest
from support import code_repository, git, write

from gitmem import Store
from gitmem.exchange.importers.rules import places
from gitmem.store.agents import Agent

TWO = "## Indent\nUse tabs.\n## Build\nRun make.\n"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(code_repository(tmp_path / "shop"))
    return Store.init()


def imported(store, files, source="CLAUDE.md", **options):
    write(store.path.parent, files)
    return store.import_(source, **options)


def told(store, host="codex"):
    return sorted(hit.id for hit in Agent(store, None, host).opening().results)


def fixes(store):
    return [one.fix for one in store.status().faults if one.code == "outdated-rules"]


def test_a_rule_is_not_told_once_its_file_says_otherwise(shop):
    path, text = ".claude/rules/py.md", '---\npaths: ["src/**"]\n---\n## Indent\nUse {}.\n'
    imported(shop, {path: text.format("tabs")}, path)
    assert told(shop) == ["rule/indent"]
    write(shop.path.parent, {path: text.format("four spaces")})
    assert told(shop) == told(shop, "claude-code") == []
    assert "tabs" not in Agent(shop, None, "codex").recall("indent", 500, 5).text
    assert fixes(shop) == [f"gitmem import {path} --from rules"]
    assert shop.import_(path).updated == 1
    assert (told(shop), fixes(shop)) == (["rule/indent"], [])
    (shop.path.parent / path).unlink()
    assert (told(shop, "claude-code"), fixes(shop)) == (["rule/indent"], [])


def test_a_section_that_is_taken_out_of_its_file_is_told_from_the_store(shop):
    imported(shop, {"CLAUDE.md": TWO})
    write(shop.path.parent, {"CLAUDE.md": "## Build\nRun make.\n"})
    assert (told(shop, "claude-code"), fixes(shop)) == (["rule/indent"], [])


def test_what_an_import_rewords_is_not_taken_for_a_change(shop):
    files = {
        "CLAUDE.md": "Avoid these:\r\n## Never use `eval` **here**\r\n## Old\r\n@docs/old.md\r\n"
        "## See [it](docs/a(1).md)\r\nAnd [this][r].\r\n\r\n[r]: docs/old.md\r\n",
        "docs/old.md": "Globals.\n",
        "docs/a(1).md": "A.\n",
        ".cursor/rules/a.mdc": "---\ndescription: >\n  Keep it\n  all short\n---\n",
    }
    count = imported(shop, files, ".", from_="rules").imported
    assert (len(told(shop, "gemini")), fixes(shop)) == (count, [])
    write(shop.path.parent, {"docs/old.md": "Singletons.\n"})
    assert fixes(shop) == ["gitmem import CLAUDE.md --from rules"]


def test_another_checkout_is_judged_by_its_own_file(shop, tmp_path, monkeypatch):
    imported(shop, {"CLAUDE.md": TWO})
    git(shop.path.parent, "worktree", "add", str(tmp_path / "other"))
    monkeypatch.chdir(tmp_path / "other")
    write(tmp_path / "other", {"CLAUDE.md": "## Indent\nUse spaces.\n"})
    assert told(shop) == ["rule/build"]
    result = shop.import_(shlex.split(fixes(shop)[0])[2])
    assert (result.imported, result.updated, result.retired) == (0, 1, ("rule/build",))


def test_a_deleted_section_is_retired_unless_it_was_edited(shop):
    imported(shop, {"CLAUDE.md": TWO})
    shop.edit("rule/build", append="Twice.")
    assert imported(shop, {"CLAUDE.md": ""}, dry_run=True).retired == ("rule/indent",)
    assert not shop.show("rule/indent").inactive
    result = imported(shop, {})
    assert (result.retired, result.kept) == (("rule/indent",), ("rule/build",))
    assert (told(shop), fixes(shop)) == (["rule/build"], [])
    assert not imported(shop, {}).changed
    assert imported(shop, {"CLAUDE.md": TWO}).ids == ("rule/indent",)
    assert told(shop) == ["rule/build", "rule/indent"]


def test_a_damaged_file_retires_nothing(shop):
    imported(shop, {"CLAUDE.md": TWO})
    assert not imported(shop, {"CLAUDE.md": "<!-- gitmem:end -->\n"}, skip_damaged=True).changed


def test_a_section_may_move_to_another_file_or_part_from_its_copy(shop):
    imported(shop, {"CLAUDE.md": TWO})
    result = imported(shop, {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": TWO})
    assert (result.imported, result.retired, fixes(shop)) == (0, (), [])
    files = {"CLAUDE.md": TWO, "AGENTS.md": TWO.replace("tabs", "spaces")}
    result = imported(shop, files, ".", from_="rules")
    assert sorted(shop.show(one).body for one in result.ids) == ["Use spaces.", "Use tabs."]


@pytest.mark.parametrize(
    ("path", "header", "tier"),
    [
        ("GEMINI.md", "", "core"),
        (".github/copilot-instructions.md", "", "core"),
        (".claude/rules/a.md", "", "core"),
        ("AGENTS.md", "tier: working", "working"),
        (".kiro/steering/a.md", "inclusion: manual", "working"),
        (".cursor/rules/agents.md", "", "working"),
    ],
)
def test_what_a_host_always_loads_is_core(shop, path, header, tier):
    files = {path: f"---\n{header}\n---\nBe brief.\n\n@more.md\n", "more.md": "Be kind.\n"}
    assert [shop.show(one).tier for one in imported(shop, files, path).ids] == [tier, tier]


def test_rules_that_were_imported_without_a_tier_become_core(shop, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(places, "is_loaded_by_default", lambda *_: False)
        imported(shop, {"CLAUDE.md": TWO})
    assert imported(shop, {}).updated == 2
    assert shop.show("rule/build").tier == "core"
    assert not imported(shop, {}).changed


def test_an_import_says_when_core_does_not_fit(shop):
    assert imported(shop, {"CLAUDE.md": TWO}).notes == ()
    text = "".join(f"## Part {n}\n{f'word{n} ' * 200}\n" for n in range(12))
    (note,) = imported(shop, {"AGENTS.md": text}, "AGENTS.md").notes
    assert "`core_budget`" in note and shop.status().session_start.core_left_out[0] in note


def test_an_included_file_is_neither_skipped_nor_suggested_again(shop):
    files = {
        "CLAUDE.md": "# CLAUDE.md\n@docs/style.md\n",
        "docs/style.md": TWO,
        ".claude/skills/remembering/SKILL.md": "Ours.\n",
    }
    write(shop.path.parent, files)
    assert [one.command for one in shop.learn(dry_run=True).found] == ["gitmem import CLAUDE.md"]
    result = shop.import_(".", from_="rules")
    assert result.imported == 2
    assert "not a rules file" not in [one.reason for one in result.reasons]
    assert shop.learn(dry_run=True).found == ()
