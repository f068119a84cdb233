"""Files that other tools wrote mean here what they meant there."""

import pytest
from support import write

from gitmem.model.dates import iso
from gitmem.model.fields import content_digest
from gitmem.model.lifecycle import is_obsolete
from gitmem.model.parsing import parse


def read(text, path="note.md"):
    return parse(path, text.encode())


@pytest.mark.parametrize(
    ("header", "field", "value"),
    [
        ('type:\n  - "[[places/Gardens|green]]"\n  - "[[Parks]]"', "type", "Gardens"),
        ('status:\n  - "[[Published]]"\n  - deprecated', "status", "deprecated"),
        ("tier:\n  - core", "tier", "core"),
        ("scope:\n  - shop", "scope", "shop"),
        ('importance:\n  - "7"', "importance", 7),
        ('created: "[[1970-01-02]]"', "created", 86400),
        ("date created: Friday, January 2nd 1970, 12:01 am", "created", 86460),
        ("tags:\n  -\n  - null\n  - a", "tags", ("a",)),
        ("sources:\n  -\n  - a.py", "sources", ("a.py",)),
        ("alias: Oven\ntag: a", "aliases", ("Oven",)),
        ("verified: true", "trust", "unverified"),
        ("description: Follows #41 and more # a comment", "description", "Follows #41 and more"),
        ("name: Vat\nmetadata:\n  type: project\n  tier: odd", "type", "project"),
        ("name: Dye vat", "title", "Dye vat"),
        ("name: [a, b]", "title", "note"),
        ("type: fact\nmetadata:\n  type: project", "type", "fact"),
        ("metadata:\n  verified: {by: 'human:ada'}", "trust", "unverified"),
    ],
)
def test_a_value_as_obsidian_or_claude_code_writes_it(header, field, value):
    memory = read(f"---\n{header}\n---\nText")
    assert (getattr(memory.fields, field), memory.problems) == (value, [])


@pytest.mark.parametrize(
    ("lead", "title"),
    [
        ("Buy milk", "note"),
        ("今天下雨了", "note"),
        ("| a | b |\n|-|-|\n| 1 | 2 |", "note"),
        ("[[a]]\n" * 11, "note"),
        ("Up [[a]] | [[b]]\n![](c.png)", "Late"),
    ],
)
def test_even_a_little_content_before_a_heading_makes_it_a_section(lead, title):
    assert read(f"{lead}\n\n# Late\n").fields.title == title


def test_a_review_of_a_note_with_a_late_heading_still_counts():
    body = "Two so far.\n\n# Clippings"
    review = f"{{by: 'human:ada', digest: '{content_digest('Clippings', body)}'}}"
    assert read(f"---\nverified: {review}\n---\n{body}").fields.trust == "human-reviewed"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "status", "successors"),
    [
        ("## Status\n\nAccepted\n\nAmended by [3. C](0003-c.md)", "accepted", []),
        ("## Status\n\nAccepted\n\nSuperceded by [3. C](0003-c.md)", "superseded", ["0003-c.md"]),
        (
            "## Status\n\nSuperseded by\n[C](c.md) and [[d]], see [E](e.md)",
            "superseded",
            ["c.md", "d"],
        ),
        ("## Status\n\n~~Accepted~~ **Superseded** by ADR 12.", "superseded", ["adr-12"]),
        ("## Status\n\nAccepted (superseded on 2025-01-02 by 0012)", "superseded", ["adr-12"]),
        ("## Status\n\n- 2024-05-24: Accepted\n- 2025-03-03: Deprecated", "deprecated", []),
        ("## Status\n\nAccepted; item 2 is\nsuperseded by [C](c.md)", "accepted", []),
        ("## Status\n\nAccepted\n\nRejected options are below.", "accepted", []),
        ("## Status\n\nAccepted\n\nThe old job, superseded by [C](c.md), is gone.", "accepted", []),
        ("## Status\n\nReplaced by [C](c.md) and [[d]].", "superseded", ["c.md", "d"]),
        ("> **Status: obsoleted by ADR 12.**", "superseded", ["adr-12"]),
        ("- Status: Accepted\n- Replaced by: [[c]]", "superseded", ["c"]),
        ("- Status: Accepted\n- Replaced by: none", "accepted", []),
        ("## Status\n\nAccepted. Replaced the queue that was run by Ada.", "accepted", []),
        ("**Status:** Withdrawn", "withdrawn", []),
        ("## Status: SUPERSEDED BY ADR-0002", "superseded", ["adr-2"]),
        ("## Status\n\nSuperseded in part by [C](c.md)", "", []),
        ("- **Status:** Partially superseded by [C](c.md)", "", []),
        ("* Status: superseded by [C](c.md) <!-- optional -->", "superseded", ["c.md"]),
        ("| Status | ❌ Rejected |\n|---|---|", "rejected", []),
        ("- Status: [draft | rejected | … | superseded by [C](c.md)]", "", []),
        ("**Date:** 2024-05-24 · **Status:** Superseded by [[c]]", "superseded", ["c"]),
        ("Status: Superseded by [[c]] | Date: 2024-05-24 | By: Ada", "superseded", ["c"]),
        ("| Date | Status |\n|---|---|\n| May | Superseded by [[c|C]] |", "superseded", ["c"]),
        ("| ADR | Status |\n|---|---|\n| 1 | Rejected |\n| 2 | Accepted |", "", []),
        ("**Status**\n\nSuperseded by [[c]]", "superseded", ["c"]),
        ("## Metadata\n\n- Status: Accepted\n- Superseded by: [[c]]", "superseded", ["c"]),
        ("## 1. Current status\n\nThis ADR has been superseded by [[c]].", "superseded", ["c"]),
        ("## 📌 Status\n\n:no_entry: Superseded by:\n\n- [[c]]", "superseded", ["c"]),
        ("## Status\n\n- [ ] Proposed\n- [x] Superseded by [[c]]", "superseded", ["c"]),
        ("## Status\n\n- [ ] Rejected\n- [x] Accepted\n- [ ] Superseded by 3", "accepted", []),
        ("## Status\n\n<!--\nSuperseded by ADR-0003\n-->\nAccepted", "accepted", []),
        ("## Status\n\nAccepted\n\n**Superseded by:** N/A", "accepted", []),
        ("## Status\n\nAccepted\n\nSuperseded by:", "accepted", []),
        ("- Status: Accepted\n- Superseded by: —\n- By: Ada", "accepted", []),
        ("- Status: Accepted\n- Superseded by:\n- By: [[ada]]", "accepted", []),
        ("- Status: Accepted\n- Superseded by: (fill in later)", "accepted", []),
        ("```\nStatus: rejected\n```", "", []),
        ("## One\n\n### Status\n\nRejected\n\n## Two\n\n### Status\n\nAccepted", "", []),
    ],
)
def test_the_status_of_a_decision_record(text, status, successors, newline):
    memory = read(f"# 2. B\n\n{text}\n".replace("\n", newline), "0002-b.md")
    named = [link.name for link in memory.markup.links if link.rel == "superseded_by"]
    assert (memory.fields.status, named) == (status, successors)
    assert memory.fields.has_successor == bool(successors)


@pytest.mark.parametrize(
    ("header", "has_successor"),
    [
        ("superseded_by: N/A\nsupersedes: none", False),
        ("superseded_by: none-of-the-above", True),
        ("status: Superseded by ADR 3: Postgres", True),
    ],
)
def test_a_successor_as_people_type_it_in_a_header(header, has_successor):
    memory = read(f"---\n{header}\n---\nText")
    assert (memory.fields.has_successor, bool(memory.problems)) == (has_successor, has_successor)


@pytest.mark.parametrize(
    ("text", "is_active"),
    [
        ("# Status\n\nReplaced by Ada on Monday, after the audit.", True),
        ("# Plan\n\nStatus: replaced by [[other]]", False),
        ("---\nstatus: Replaced the pump\n---\nText", True),
        ("---\nstatus: replaced\n---\nText", False),
    ],
)
def test_replaced_ends_another_note_only_where_it_means_that(store_with, text, is_active):
    assert (not store_with({"note.md": text}).show("note").inactive) == is_active


def test_another_note_has_no_status_or_date_in_its_text():
    fields = read("# Parcel\n\nDate: 2020-01-02\n\n## Status\n\nRejected by the courier.").fields
    assert (fields.status, fields.created) == ("", None)


@pytest.mark.parametrize(
    "text",
    [
        "Date: 2019-03-04",
        "- Date: 4 March 2019",
        "**Date**: 2019-03-04 (revised)",
        "## Date\n2019-03-04",
        "Status: Accepted | Decision date: 4 March 2019 | By: Ada",
        "| Status | Date |\n|---|---|\n| Accepted | 2019-03-04 |",
    ],
)
def test_the_date_of_a_decision_record(text):
    assert iso(read(f"# B\n\n{text}\n", "adr/b.md").fields.created)[:10] == "2019-03-04"


def test_a_status_may_go_on_after_its_word():
    ended = ["Deprecated since 2.0", "superceded", "rejected: too slow"]
    assert all(map(is_obsolete, ended))
    assert not any(map(is_obsolete, ["not rejected", "deprecated-soon", "superseded in part by 3"]))


def test_a_superseded_record_is_hidden_and_names_its_successor(store_with):
    store = store_with("""
        === adr/0001-disk.md
        ---
        status: superseded by ADR-0003
        date: 2019-03-04
        ---
        # Labels on disk
        === adr/0002-redis.md
        # 2. Labels in Redis
        === adr/0003-postgres.md
        # 3. Labels in Postgres

        ## Status

        Accepted

        Supersedes [2. Labels in Redis](0002-redis.md)
        === adr/0004-tape.md
        Status: Superseded by ADR-0099
        === other/0003-cache.md
        """)
    for name in ("0001-disk", "0002-redis"):
        memory = store.show(name)
        assert (memory.inactive, memory.successors) == (("superseded",), ("adr/0003-postgres",))
    assert store.show("0001-disk").created == "2019-03-04T00:00:00Z"
    assert store.show("0004-tape").inactive
    assert [one.id for one in store.list(where={"status": "accepted"}).results] == [
        "adr/0003-postgres"
    ]
    assert store.check().problems == ()


LOGSEQ = {
    "logseq/config.edn": "{}",
    "pages/Kiln.md": "alias:: Big oven, [[Furnace, old]]\ntags:: #hot, clay\n\n- Hot.\n",
    "pages/vat_notes.md": "- title:: Dye vat\n- Deep.\n",
    "pages/tools___tongs%3F.md": "- Long.\n",
    "journals/2024_03_22.md": "- Fired.\n",
    "pages/Tour.md": "## Stops\n\t- [[Big oven]] [[Dye vat]]\n"
    "\t\t- [[tools/tongs?]] [[Mar 22nd, 2024]]\n"
    "- [here]([[Kiln]]) [there](((11111111-2222-4333-8444-555555555555)))\n",
}


def test_logseq_pages_are_found_by_their_names_and_follow_a_move(store_with):
    store = store_with(LOGSEQ)
    assert store.check().problems == ()
    assert len({link.target for link in store.show("Tour").links}) == 4
    assert store.show("Furnace, old").tags == ("hot", "clay")
    store.mv("pages/tools___tongs%3F", "pages/tools___pliers")
    store.mv("pages/Kiln", "pages/Oven")
    assert store.show("tools/pliers").title == "tools/pliers"
    assert "[[tools/pliers]] [[Mar 22nd, 2024]]\n- [here]([[Oven]])" in store.show("Tour").body


def test_the_rest_of_what_a_logseq_graph_holds(store_with):
    page = (
        "icon:: x\n\n\t- [[Kiln]] [[2024-03-22]] [[Glaze]] [[draws/a.excalidraw]]\n"
        "## Empty first\n\t-\n\t- [[Kiln]]\n"
        "- #+BEGIN_QUERY\n  {:where [[?b :block/marker]]}\n  #+END_QUERY\n"
    )
    store = store_with({**LOGSEQ, "pages/Glaze.org": "* Wet", "pages/Plan.md": page})
    assert store.check().problems == ()
    store.mv("pages/Kiln", "pages/Oven")
    assert store.show("Plan").body == page.replace("Kiln", "Oven").strip()


def test_tidy_leaves_the_pages_of_an_imported_graph(store, tmp_path):
    write(tmp_path / "graph", {**LOGSEQ, "pages/Plan.md": "- Read a [[book]] on [[Kilns]].\n"})
    store.import_(tmp_path / "graph")
    assert store.tidy().results == ()


def test_tidy_leaves_a_link_to_a_logseq_page_that_has_no_file(store_with):
    store = store_with({**LOGSEQ, "pages/Plan.md": "- Read a [[book]] today.\n"})
    assert [one.kind for one in store.tidy().results] == []


def test_an_agent_is_told_the_age_of_a_decision_and_not_of_its_commit(store_with):
    text = "# Parcel labels\n\nDate: 2019-03-04\n\nParcel labels are kept in Postgres.\n"
    told = store_with({"0003-postgres.md": text}).context("where are parcel labels kept?").text
    assert "years old" in told


def test_tidy_pairs_no_notes_that_only_share_a_template(store_with):
    place = "## Trips\n\n![[Trips.base#Here]]\n\n```dataview\ntable start as Start\n```\nRating:\n"
    files = {f"2024_03_{day}.md": f"---\ntitle: Mar {day}th, 2024\n---\n" for day in (14, 15)}
    files |= {f"2024-04-0{day}.md": f"Slept {day} hours, then fired the kiln." for day in (6, 7)}
    files |= {f"ch{n}.md": f"# The story of chapter {n}\n\nTODO" for n in (1, 2)}
    assert store_with({**files, "Porto.md": place, "Ghent.md": place}).tidy().results == ()


@pytest.mark.parametrize(
    "names",
    [
        ("02-03-2026", "03-03-2026"),
        ("March 2nd, 2026", "April 3rd, 2026"),
        ("2026/03/02", "2026/03/03"),
        ("03-March/2026-03-02-Monday", "04-April/2026-04-07-Tuesday"),
        ("Review 2026-W09", "Review 2026-W10"),
        ("2026年3月2日", "2026年3月3日"),
    ],
)
def test_tidy_pairs_no_days_however_they_are_named(store_with, names):
    files = {
        f"{name}.md": f"Slept {n} hours, then fired the kiln." for n, name in enumerate(names, 6)
    }
    assert store_with(files).tidy().results == ()


def test_tidy_compares_only_what_a_person_filled_in(store_with):
    form = "Fill in the glaze, the cone and the place in the kiln after each firing.\n"
    card = "| Field | Value |\n|---|---|\n| Phone | |\n\n> [!note] How we met\n\nWhat next?\n1.\n"
    files = {"_Templates/Pot.md": form + "[[{{date}}]] [[<% tp.date.now() %>]]"}
    files |= {"Jug.md": form, "Mug.md": form + "Cracked.", "Ann.md": card, "Bo.md": card}
    files |= {f"Sprint {n}.md": f"# Sprint {n}\n\nList the goals of the team here." for n in (1, 2)}
    store = store_with(files)
    assert (store.tidy().results, store.check().problems) == ((), ())
    for day in ("2026-03-02", "2026-03-09"):
        store.add(f"The spring sale opens on {day}")
    assert [one.kind for one in store.tidy().results] == ["conflict"]


def test_a_template_does_not_stop_the_import_of_a_vault(store, tmp_path):
    write(tmp_path / "vault", {"a.md": "Text", "Day.md": '---\nweek: "<% tp.now("w") %>"\n---\n'})
    result = store.import_(tmp_path / "vault")
    assert (result.ids, [one.examples for one in result.reasons]) == (("a",), [("Day.md",)])


def test_claude_code_links_to_a_file_with_hyphens_for_its_underscores(store, tmp_path):
    files = {"user_role.md": "---\nname: Role\n---\nA potter.", "kiln.md": "See [[user-role]]."}
    write(tmp_path / "memory", files)
    store.import_(tmp_path / "memory", from_="claude-auto-memory")
    assert store.check().problems == ()
