"""Prompts as people really send them."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, ids, shared

from gitmem.delivery.audience import Audience
from gitmem.delivery.relevance.conversation import Conversation
from gitmem.frontends.agent.hooks.transcript_tail import conversation_before

MEMORIES = {
    "timeout": "The default timeout is 30 seconds\nIt is set in the gateway's client.",
    "replica": "The replica lags after a deploy\nThen `ledger checksum mismatch in shard` shows.",
    "kafka": "Kafka consumers rebalance slowly\nRaise the heartbeat interval before scaling them.",
    "fonts": "Invoices embed their fonts\nThe printer in the depot has none of its own.",
    "plans": "Plan mode writes a transcript\nImplement the following plan from its details.",
    "cache": "Le cache des factures est vidé chaque nuit\nIl ne faut pas le faire pendant le jour.",
    "lager": "Der Lagerbestand wird nachts abgeglichen\nDas ist nicht zu ändern, bitte so lassen.",
}
PLAN = "".join(f"{n}. Move widget{n} under the sidebar; restyle its tooltip.\n" for n in range(200))


@pytest.fixture
def told(store_with):
    files = {}
    for name, memory in MEMORIES.items():
        title, text = memory.split("\n")
        files[f"{name}.md"] = f"---\ntitle: {title}\n---\n{text}\n"
    files["reply.md"] = (
        "---\ntitle: Cite the fix\ntype: procedure\nwhen: answering review comments\n---\nAlways."
    )
    gateway = store_with(files)._gateway

    def ask(prompt, *before):
        found = Audience(gateway, None).context(prompt, before=Conversation(*before))
        return {hit.id: hit.depth for hit in found.results}

    return ask


def test_typos_and_split_words_find_their_memory(told):
    assert told("whats the default timout") == {"timeout": "full"}
    assert told("why do the consumres rebalnce") == {"kafka": "full"}
    assert "timeout" in told("the gateway timed out")


def test_a_pasted_error_finds_the_memory_that_holds_it_wherever_it_stands(told):
    error = "ValueError: ledger checksum mismatch in shard 7\n"
    for prompt in (error, f"Why?\n{PLAN}{error}", f"{PLAN}{error}{PLAN}"):
        assert told(prompt) == {"replica": "full"}
    assert told(PLAN) == {}


def test_one_line_of_a_pasted_plan_is_enough(told):
    lines = PLAN.splitlines(keepends=True)[:30]
    lines.insert(15, "Scale up the Kafka consumers, which will make them rebalance.\n")
    assert list(told("".join(lines))) == ["kafka"]


def test_a_question_before_or_after_a_pasted_text_is_not_drowned(told):
    question = "whats the default timout"
    for prompt in (f"{question}\n\n{PLAN}", f"{PLAN}\r\n{question}\r\n"):
        assert list(told(prompt)) == ["timeout"]


def test_the_lines_that_a_host_puts_around_a_plan_are_no_question(told):
    pointer = "If you need specific details from before exiting plan mode, read the full transcript"
    assert "plans" in told("where is the transcript of plan mode?")
    assert told(f"Implement the following plan:\n\n{PLAN}\n\n{pointer} at: /x.jsonl") == {}


def test_an_assent_is_about_what_the_agent_proposed(told):
    assert list(told("ok do it", "Shall I add more Kafka consumers? They will rebalance.")) == [
        "kafka"
    ]
    assert told("ok do it") == told("ok do it", "Shall I rename the helper?") == {}


def test_the_when_line_counts_as_a_title(told):
    assert "reply" in told("please address the review comments")


def test_other_languages_are_told_and_their_small_talk_is_not(told):
    assert list(told("pourquoi le cache des factures est vide ?")) == ["cache"]
    assert list(told("wann wird der Lagerbestand abgeglichen?")) == ["lager"]
    assert told("merci, il ne faut pas le faire maintenant") == {}
    assert told("danke, das ist gut so, bitte nicht weiter") == {}


def test_a_rare_name_alone_names_its_long_memory_in_a_large_store(store_with):
    texts = (" ".join(f"item{n}x{word}" for word in range(100)) for n in range(60))
    store = store_with(
        {f"m{n}.md": f"# Lot {n}\n{text} zorblax{'ian' * n}" for n, text in enumerate(texts)}
    )
    assert ids(store.context("what about zorblax?")) == ["m0"]


def test_a_memory_that_was_marked_irrelevant_needs_more(told, store):
    for _ in range(12):
        store.used("kafka", irrelevant=True)
    assert "full" not in told("how slowly do consumers rebalance?").values()
    store.used("kafka")
    assert told("how slowly do consumers rebalance?") == {"kafka": "full"}


def test_wordfreq_is_loaded_once_and_again_only_after_damage(store, cli):
    kiln = store.add("The kiln is fired to cone 10 for porcelain").id

    def loads_wordfreq():
        done = cli(
            "context", "is the kiln hot enough for it?", env={"PYTHONPROFILEIMPORTTIME": "1"}
        )
        assert kiln in done.stdout
        return "wordfreq" in done.stderr

    assert ids(store.context("is the kiln hot enough for it?")) == [kiln] and not loads_wordfreq()
    kept = Path(store._gateway.cache.folder + ".words", "en")
    kept.write_bytes(kept.read_bytes()[:5000])
    assert loads_wordfreq() and kept.stat().st_size > 5000


def blocks(text):
    return [{"type": "text", "text": text}]


ROWS = {
    "claude-code": lambda who, text: {"type": who, "message": {"content": blocks(text)}},
    "cursor": lambda who, text: {
        "role": who,
        "message": {
            "content": blocks(f"<user_query>{text}</user_query>" if who == "user" else text)
        },
    },
    "gemini": lambda who, text: (
        {"type": "user", "content": [{"text": f"<hook_context>Notes</hook_context>{text}"}]}
        if who == "user"
        else {"type": "gemini", "content": text}
    ),
    "vscode": lambda who, text: {"type": f"{who}.message", "data": {"content": text}},
    "codex": lambda who, text: {
        "payload": {
            "item": {
                "type": "UserMessage" if who == "user" else "AgentMessage",
                "content": blocks(text),
            }
        }
    },
}


@pytest.mark.parametrize("host", ROWS)
def test_what_was_said_before_is_read_from_each_hosts_transcript(host, tmp_path):
    def before(path):
        return conversation_before(str(path), "ok")

    said = [("user", "One"), ("assistant", "A"), ("user", "Two"), ("assistant", "B")]
    rows = [ROWS[host](*one) for one in (*said, ("assistant", "Shall I?"), ("user", "ok"))]
    rows += [[1], {"type": "user", "isMeta": True, "message": {"content": "Reminder"}}]
    path = tmp_path / "chat.jsonl"
    path.write_bytes("\r\n".join(map(json.dumps, rows)).encode() + b'\n{"type": "us\xff')
    assert before(path) == ("Shall I?", ["One", "Two"])
    assert before(tmp_path / "gone") == before(tmp_path) == ("", [])


@pytest.mark.long
def test_real_sessions_are_told_little_and_rightly():
    tool = runpy.run_path(str(shared("tools/delivery_eval.py")))
    sessions = json.loads(shared("data/sessions/cli-team.json").read_text("utf-8"))
    figures = tool["evaluate"](sessions, str(Path(sys.executable).with_name("gitmem")))
    assert figures["full_precision"] >= 0.6 and figures["full_recall"] >= 0.35
    assert figures["named_recall"] >= 0.55 and figures["tokens_a_prompt"] <= 60


@pytest.mark.long
def test_the_weights_are_those_that_the_script_fits():
    shared("data/sessions/cli-team.json")
    printed = subprocess.check_output([sys.executable, ROOT / "tools/fit_relevance.py"], text=True)
    fitted = json.JSONDecoder().raw_decode(printed)[0]
    kept = json.loads((ROOT / "gitmem/delivery/relevance/weights.json").read_text("utf-8"))["words"]
    assert fitted["weights"] == pytest.approx(kept["weights"], abs=0.02)
