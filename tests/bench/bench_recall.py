"""Recall@10 beside BM25, on conversations and on plain documents, without and with the model.

The conversations are LoCoMo's first five, with its authors' labels. The documents are the
sections of the English CNCF glossary: the query is a page's opening sentence, which is taken out,
and the right answers are that page's sections.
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


def recall(file, *flags):
    return json.loads(subprocess.check_output([sys.executable, EVALUATE, file, *flags]))[
        "recall@10"
    ]


def report(name, file, bounds):
    baseline = recall(file, "--baseline")
    print(f"{name}: BM25 {baseline:.3f}")
    for (label, flags), bound in zip(
        {"words": [], "model": ["--embed"]}.items(), bounds(baseline), strict=True
    ):
        figure = recall(file, *flags)
        print(f"  {label} {figure:.3f} (bound {bound:.3f}: {verdict(figure >= bound)})", flush=True)


if __name__ == "__main__":
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    with scratch_home() as home:
        (documents := home / "documents.json").write_text(json.dumps(glossary_collection()))
        report("documents", documents, lambda baseline: (baseline, baseline + 0.04))
        report("conversations", CONVERSATIONS, lambda _: (0.79, 0.81))
