"""Recall@10 beside BM25, on documents, conversations and plain facts, without and with the model.

The documents are the sections of the English CNCF glossary: the query is a page's opening
sentence, which is taken out, and the right answers are that page's sections.

The conversations are LoCoMo's first five, with its authors' labels. Each turn is an `event` with
its session, author and date. The plain facts are the same turns and questions, but each turn is a
`fact` with none of those three, so the ranking rules for conversation logs cannot help. A turn's
text starts with its speaker's name in both.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from harness import SHARED, scratch_home, verdict

EVALUATE = SHARED / "tools" / "recall_eval.py"
CONVERSATIONS = SHARED / "data" / "recall" / "locomo-first-five.json"
GLOSSARY = SHARED / "data" / "notes" / "cncf-glossary" / "en"


def glossary_collection():
    turns, questions = [], []
    for page in sorted(GLOSSARY.glob("[a-z]*.md")):
        body = re.sub(r"\]\([^)]*\)|\[", "", page.read_text("utf-8").split("---", 2)[-1])
        sections = [" ".join(one.split()) for one in re.split(r"(?m)^#+ .*$", body) if one.strip()]
        question, _, rest = "".join(sections[:1]).partition(". ")
        sections[:1] = [rest]
        own = [
            {"id": f"{page.stem}:{at}", "text": text} for at, text in enumerate(sections) if text
        ]
        if len(own) > 1:
            turns += own
            questions.append({"text": question, "evidence": [turn["id"] for turn in own]})
    return [{"name": "glossary", "turns": turns, "questions": questions}]


def plain_collection():
    """The conversations with only each turn's text, so that the tool has no more to save."""
    talks = json.loads(CONVERSATIONS.read_text("utf-8"))
    for talk in talks:
        talk["turns"] = [{"id": turn["id"], "text": turn["text"]} for turn in talk["turns"]]
    return talks


def tool_that_saves_facts(folder):
    """A copy of the tool that writes `type: fact`. The tool itself always writes `type: event`."""
    before, after = EVALUATE.read_text("utf-8").split('"type: event"')
    (copy := folder / EVALUATE.name).write_text(f'{before}"type: fact"{after}', "utf-8")
    return copy


def recall(tool, file, *flags):
    return json.loads(subprocess.check_output([sys.executable, tool, file, *flags]))["recall@10"]


def report(name, file, bounds=lambda _: (None, None), tool=EVALUATE):
    baseline = recall(tool, file, "--baseline")
    print(f"{name}: BM25 {baseline:.3f}")
    for (label, flags), bound in zip(
        {"words": [], "model": ["--embed"]}.items(), bounds(baseline), strict=True
    ):
        figure = recall(tool, file, *flags)
        judged = f" (bound {bound:.3f}: {verdict(figure >= bound)})" if bound else ""
        print(f"  {label} {figure:.3f}{judged}", flush=True)


if __name__ == "__main__":
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    with scratch_home() as home:
        (documents := home / "documents.json").write_text(json.dumps(glossary_collection()))
        report("documents", documents, lambda baseline: (baseline, baseline + 0.04))
        report("conversations", CONVERSATIONS, lambda _: (0.79, 0.81))
        (facts := home / "facts.json").write_text(json.dumps(plain_collection()))
        report("plain facts", facts, tool=tool_that_saves_facts(home))
