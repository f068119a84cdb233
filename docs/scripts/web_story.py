"""A made-up project in which each view of the page has something to show.

It is the sample store beside a little code, after a day of sessions, runs and a sync.
"""

import subprocess
from pathlib import Path

from gitmem import Store
from gitmem.projects import working_in
from gitmem.store.audience import Audience

RETRY = '''\
"""Charges a payment, and tries again when the answer is lost."""

import time

from pay.provider import Timeout, charge

ATTEMPTS = 3


def charge_with_retry(payment):
    """A timeout may hide a charge that went through."""
    key = payment.idempotency_key
    for attempt in range(ATTEMPTS):
        try:
            return charge(payment.total_pence, key=key)
        except Timeout:
            time.sleep(2**attempt)
    raise Timeout(payment.id)


def is_final(answer):
    """Only a definite decline lets the customer start again."""
    return answer.state in ("paid", "declined")

'''
MONEY = '''\
class Pence(int):
    """An amount of money. It never goes through a float."""

    def for_weight(self, grams):
        return Pence((self * grams + 500) // 1000)
'''
CODE = {
    "src/pay/retry.py": RETRY,
    "src/pay/provider.py": "class Timeout(Exception):\n    pass\n\n\n"
    "def charge(pence, key):\n    return session.post('/charges', pence, key)\n",
    "src/money.py": MONEY,
    "tests/check_money.py": "assert (435 * 1000 + 500) // 1000 == 435\n",
    "tests/check_slots.py": "raise SystemExit('the winter cap is 40, not 32')\n",
}


def tell(folder):
    """Make the project in this folder, and give its store."""
    project = Path(folder, "larder")
    for path, text in CODE.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text)
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", "-C", project, *arguments], check=True)
    with working_in(str(project)):
        store = Store.init(project / ".gitmem", sample=True)
        for name in ("money-in-pence", "retries-reuse-idempotency-key"):
            store.review(name, "accept", actor="human:ines")
        disagree_with_a_teammate(store, Path(folder))
        work_in_sessions(store, project)
        (project / "src/money.py").write_text(MONEY.replace(" + 500) //", ") //"))
    return store


def disagree_with_a_teammate(store, folder):
    remote, clone = folder / "memory.git", folder / "teammate"
    subprocess.run(["git", "init", "-q", "--bare", remote], check=True)
    store.add("Drivers get the manifest at 05:30.", title="When the manifest goes out")
    store.sync(to=remote)
    subprocess.run(["git", "clone", "-q", remote, clone], check=True)
    for side, time in ((Store.open(clone), "05:00"), (store, "06:00")):
        side.edit("when-the-manifest-goes-out", replace=("05:30", time), actor="human:tomas")
        side.sync()


def work_in_sessions(store, project):
    def session(name, actor, origin, question):
        opened = Store.open(store.path, origin=origin)
        Audience(opened, name, via=origin, actor=actor, folder=str(project)).recall(
            question, 600, 2
        )
        return opened, {"session": name, "actor": actor}

    agent, who = session("d41c9e02", "codex/0.98", "mcp-http", "winter slot cap")
    agent.prove("winter-slot-cap", ["python3", "tests/check_slots.py"], **who)
    agent.add("The search index is rebuilt every 15 minutes.", tag="search", **who)

    agent, who = session("b85f2a71", "claude-code/2.1", "mcp-stdio", "money rounding in pence")
    check = ["python3", "tests/check_money.py"]
    agent.prove("money-in-pence", check, confirm=True, **who)
    agent.add("The search index is rebuilt every 5 minutes.", tag="search", **who)
