"""The sample store after a made-up day, so that each view of the page has something to show."""

import subprocess
from pathlib import Path

from gitmem import Store
from gitmem.settings.projects import working_in
from gitmem.store.agents import Agent

CHECKS = {
    "money-in-pence": "from src.money import *\nassert price_for_weight(435, 1000) == 435\n",
    "delivery-slot": "raise SystemExit('slots overlap on the day that the clocks change')\n",
}


def tell(folder):
    """Make the store in this folder, and give it."""
    store = Store.init(Path(folder, "larder"), sample=True)
    with working_in(str(store.path)):
        disagree_with_a_teammate(store, Path(folder))
        work_in_sessions(store)
    rule = store.path / "src" / "stock" / "substitute.py"
    rule.write_text(rule.read_text().replace("min(", "max("))
    return store


def disagree_with_a_teammate(store, folder):
    remote, clone = folder / "memory.git", folder / "teammate"
    subprocess.run(["git", "init", "-q", "--bare", remote], check=True)
    store.add("Drivers get the manifest at 05:30.", title="When the manifest goes out")
    store.sync(to=remote)
    subprocess.run(["git", "clone", "-q", remote, clone], check=True)
    for side, time, who in ((Store.open(clone), "05:00", "tomas"), (store, "06:00", "ines")):
        side.edit("when-the-manifest-goes-out", replace=("05:30", time), actor=f"human:{who}")
        side.sync()


def work_in_sessions(store):
    for session, actor, origin, checked, minutes in [
        ("d41c9e02", "codex/0.98", "mcp-http", "delivery-slot", 15),
        ("b85f2a71", "claude-code/2.1", "mcp-stdio", "money-in-pence", 5),
    ]:
        agent, who = Store.open(store.path, origin=origin), {"session": session, "actor": actor}
        Agent(agent, session, actor).recall(checked.replace("-", " "), 600, 2)
        script = f"check_{checked.split('-')[0]}.py"
        (store.path / script).write_text(CHECKS[checked])
        agent.prove(checked, ["python3", "-B", script], confirm=True, **who)
        agent.add(f"The search index is rebuilt every {minutes} minutes.", tag="search", **who)
