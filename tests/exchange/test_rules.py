"""Rules keep their meaning on the way in, and no host hears its own files twice."""

import pytest
from support import code_repository, write

from gitmem import Store
from gitmem.delivery.host_rules import lines_of
from gitmem.store.agents import Agent


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(code_repository(tmp_path / "shop"))
    return Store.init()


def imported(store, files, source, **options):
    write(store.path.parent, files)
    result = store.import_(store.path.parent / source, **options)
    return [store.show(one) for one in result.ids], {
        one.reason: one.count for one in result.reasons
    }


def test_a_rule_keeps_the_words_that_it_stood_under(shop):
    text = (
        "# CLAUDE.md\n## Never do this\n### Force pushes\nRewrite main.\n\n---\n"
        "## Git\nAvoid each of these:\n### Amending\nChange a commit.\n"
        "## Do not use eval\n## Notes\n## Later\n<!-- to do -->\n"
    )
    memories, skipped = imported(shop, {"CLAUDE.md": text}, "CLAUDE.md")
    assert [(one.id, one.title, one.body) for one in memories] == [
        ("rule/force-pushes", "Never do this > Force pushes", "Rewrite main."),
        ("rule/git", "Git", "Avoid each of these:"),
        ("rule/amending", "Git > Amending", "Avoid each of these:\n\nChange a commit."),
        ("rule/do-not-use-eval", "Do not use eval", "Do not use eval"),
    ]
    assert skipped == {"a heading with no text": 1, "only a comment": 1}


@pytest.mark.parametrize(
    ("path", "header", "tier", "globs"),
    [
        (
            ".cursor/rules/a.mdc",
            "description: \nglobs: *.go\nalwaysApply: false",
            "working",
            ["*.go"],
        ),
        (
            ".cursor/rules/a.mdc",
            "globs: **/*.{ts,tsx},!x/** # Web",
            "working",
            ["**/*.{ts,tsx}", "!x/**"],
        ),
        (".cursor/rules/a.mdc", 'globs: [*.c, "*.h"]', "working", ["*.c", "*.h"]),
        (".cursor/rules/a.mdc", "description: Go: errors\nglobs:\nalwaysApply: true", "core", None),
        (
            ".claude/rules/a.md",
            'paths:\n  - **/*.py\n  - "a/*"\ntier: core',
            "core",
            ["**/*.py", "a/*"],
        ),
        (
            ".github/instructions/a.instructions.md",
            "applyTo: '*.a, *.b'",
            "working",
            ["*.a", "*.b"],
        ),
        (".cursor/rules/a.mdc", "globs: *.go\nalwaysApply: true", "core", None),
        (".windsurf/rules/a.md", "trigger: always_on", "core", None),
        ("api/.cursor/rules/a.mdc", "globs: *.go, cmd/*", "working", ["api/**/*.go", "api/cmd/*"]),
        ("api/AGENTS.md", "", "working", ["api/**"]),
    ],
)
def test_a_header_says_when_a_rule_applies(shop, path, header, tier, globs):
    (rule,), _ = imported(shop, {path: f"---\n{header}\n---\nWrap errors.\n"}, path)
    assert (rule.tier, rule.fields.get("applies_to"), rule.problems) == (tier, globs, ())
    assert rule.title == ("Go: errors" if "Go:" in header else "Wrap errors.")


def test_a_folder_and_its_files_are_one_source(shop):
    rules = {f".cursor/rules/{name}.mdc": f"## Own\n{name}\n## Tests\nOf {name}\n" for name in "ab"}
    assert len(imported(shop, rules, ".cursor/rules/a.mdc")[0]) == 2
    assert [one.body for one in imported(shop, {}, ".cursor")[0]] == ["b", "Of b"]
    changed = {".cursor/rules/b.mdc": "## Own\nb\n## Tests\nNew\n", "README.md": "Shop."}
    memories, skipped = imported(shop, changed, ".", from_="rules")
    assert [(one.id, one.body) for one in memories] == [("rule/tests-2", "New")]
    assert (skipped["already in the store"], skipped["not a rules file"]) == (3, 1)


def test_includes_are_followed_within_the_project(shop):
    files = {
        "CLAUDE.md": "@AGENTS.md\n@gone.md\n@../far.md\n@~/mine.md\n@secret.md\n"
        "## Never\n- @docs/bad.md\n## Help\nAsk @ann, see @docs/faq.md. Not `@docs/no.md`.\n",
        "AGENTS.md": "@CLAUDE.md\n## Build\nRun make.\n",
        **{f"{name}.md": f"Text of {name}\n" for name in ("docs/bad", "docs/faq", "docs/no")},
        "../far.md": "Far.\n",
        "secret.md": "Mine.\n",
        ".gitignore": "secret.md\n",
    }
    memories, skipped = imported(shop, files, "CLAUDE.md")
    assert [(one.title, one.body) for one in memories] == [
        ("Help", "Ask @ann, see @docs/faq.md. Not `@docs/no.md`."),
        ("Build", "Run make."),
        ("Never", "Text of docs/bad"),
        ("Text of docs/faq", "Text of docs/faq"),
    ]
    assert {reason.removeprefix("an included file that "): n for reason, n in skipped.items()} == {
        "is not there": 1,
        "is outside the project": 2,
        "git ignores": 1,
    }
    assert imported(shop, {}, "docs/faq.md", from_="rules")[0] == []


def test_links_lead_where_they_led(shop):
    files = {
        ".cursor/rules/a.mdc": "## Build\n[t](#all-tests) [b](mdc:.cursor/rules/b.mdc) [r][ref]\n"
        "[g](<../../docs/a b.md#x>) [s](src/app.py) [n](nowhere.md)\n"
        "## All tests\n### Unit\nFast.\n\n[ref]: /src\n",
        ".cursor/rules/b.mdc": "Be brief.\n",
        "docs/a b.md": "# X\n",
    }
    (build, _, _), _ = imported(shop, files, ".cursor/rules")
    assert build.body == (
        "[t](unit.md) [b](be-brief.md) [r][ref]\n"
        "[g](<../../docs/a%20b.md#x>) [s](../../src/app.py) [n](nowhere.md)\n\n[ref]: ../../src"
    )
    assert [one.message for one in shop.check().problems] == ["(nowhere.md) names no memory"]


def test_a_host_is_not_told_what_it_loads_itself(shop):
    def told():
        agents = {host: Agent(shop, None, host) for host in ("claude-code", "codex", "cursor")}
        return {
            host: sorted(hit.id for hit in agent.opening().results if hit.depth == "always")
            for host, agent in agents.items()
        }

    always = "---\nalwaysApply: true\n---\n"
    files = {
        "CLAUDE.md": "@docs/build.md\n",
        "docs/build.md": f"{always}## Build\nRun [make](../src).\n",
        ".cursor/rules/tone.mdc": f"{always}## Tone\nBe brief.\n",
    }
    imported(shop, files, ".", from_="rules")
    build, tone = "rule/build", "rule/tone"
    assert told() == {"claude-code": [tone], "codex": [build, tone], "cursor": [build]}
    assert build in Agent(shop, None, "claude-code").recall("make", 500, 5).text
    shop.edit(tone, append="And kind.")
    (shop.path.parent / "CLAUDE.md").unlink()
    assert told() == dict.fromkeys(told(), [build, tone])  # noqa: RUF024


@pytest.mark.parametrize(
    ("version", "files", "is_told"),
    [
        ("2.1.358", {}, False),
        ("2.1.358", {"CLAUDE.md": "", ".claude/rules/a.md": "Other.", "web/CLAUDE.md": "A"}, False),
        ("2.1.358", {"CLAUDE.local.md": "Other."}, True),
        ("2.1.358", {"../CLAUDE.md": "Other."}, True),
        ("2.1.99", {}, True),
        ("unknown", {}, True),
    ],
)
def test_claude_code_loads_agents_md_where_it_has_no_file_of_its_own(
    shop, home, version, files, is_told
):
    write(home, {".claude/CLAUDE.md": "Mine."})
    imported(shop, {"AGENTS.md": "Be brief.\n", **files}, "AGENTS.md")
    assert ("Be brief" in Agent(shop, None, f"claude-code/{version}").opening().text) == is_told


def test_an_example_of_a_header_does_not_make_cursor_load_a_file(shop):
    text = "---\ntier: core\n---\nBegin each rule so:\n\n```\nalwaysApply: true\n```\n"
    imported(shop, {".cursor/rules/a.mdc": text}, ".cursor")
    assert "Begin each rule" in Agent(shop, None, "cursor").opening().text


def test_a_rule_keeps_the_tag_or_the_warning_that_it_stood_under(shop):
    text = (
        "## Patterns\nThe following are banned.\n### Singletons\nUse a global.\n\n<never>\n\n"
        "## Deploys\nShip on Fridays.\n## Data\nDrop tables.\n\n</never>\n\n## Tone\nBe brief.\n"
    )
    memories, _ = imported(shop, {"AGENTS.md": text}, "AGENTS.md")
    assert [one.body for one in memories[1:]] == [
        "The following are banned.\n\nUse a global.",
        "<never>\n\nShip on Fridays.",
        "<never>\n\nDrop tables.\n\n</never>",
        "Be brief.",
    ]


def test_a_bare_heading_does_not_vanish_from_a_file_with_includes(shop):
    text = "## Style\n@style.md\n## Never use eval\n## 禁止直接推送\n## Later\n"
    memories, skipped = imported(shop, {"CLAUDE.md": text, "style.md": "Tabs.\n"}, "CLAUDE.md")
    assert [one.body for one in memories] == ["Never use eval", "禁止直接推送", "Tabs."]
    assert skipped == {"a heading with no text": 1}


@pytest.mark.parametrize(
    ("header", "title"),
    [
        ("description: For queries\n  in SQL: always", "For queries in SQL: always"),
        ("author: @ann\nnote: `a`: b", "Bind values, see the app."),
        ("description: \nglobs: \nalwaysApply: false\n---\n---\ndescription: Queries", "Queries"),
    ],
)
def test_a_header_need_not_be_yaml_and_a_title_is_plain_words(shop, header, title):
    text = f"---\n{header}\nglobs: *.sql\n---\n<rule>\nBind values, see [the app](src/app.py).\n"
    (rule,), _ = imported(shop, {"sql.mdc": text}, "sql.mdc")
    assert (rule.title, rule.fields["applies_to"], rule.problems) == (title, ["*.sql"], ())


def test_a_lower_folder_may_include_a_file_from_above(shop):
    imported(shop, {"api/CLAUDE.md": "@../go.md\n", "go.md": "Wrap errors.\n"}, "api/CLAUDE.md")
    told = [Agent(shop, None, host).opening().text for host in ("claude-code", "codex")]
    assert ["Wrap errors" in text for text in told] == [False, True]


def test_each_hosts_rules_are_imported_or_listed(shop):
    files = {
        ".junie/guidelines.md": "Use tabs.\n",
        ".junie/plans/a.md": "Step one.\n",
        ".trae/rules/a.md": "Be brief.\n",
        ".newcomer/advice/a.md": "Be kind.\n",
        ".vscode/settings.json": "{}",
    }
    memories, skipped = imported(shop, files, ".", from_="rules")
    assert [(one.body, one.tier) for one in memories] == [
        ("Use tabs.", "core"),
        ("Be brief.", "working"),
    ]
    assert skipped["a hidden folder of no known host; import it by name"] == 1


def test_wikilinks_lead_where_they_led(shop):
    text = "## Build\n[[docs/map]] [[map#Two parts|parts]] [[src/app.py]] [[#Tests]] [[kiln]]\n"
    files = {"CLAUDE.md": text + "## Tests\nFast.\n", "docs/map.md": "# Two parts\n"}
    write(shop.path, {"kiln.md": "Hot."})
    (build, _), _ = imported(shop, files, "CLAUDE.md")
    assert build.body == (
        "[docs/map](../../docs/map.md) [parts](../../docs/map.md#Two%20parts)"
        " [src/app.py](../../src/app.py) [#Tests](tests.md) [[kiln]]"
    )
    assert shop.check().problems == ()
    assert lines_of(build.body) <= lines_of(text)  # So the host's own file is still known in it.
