import re
import shutil
import textwrap
from pathlib import Path

import pytest
from support import git, write

from gitmem import Store
from gitmem.citations.checkout import Checkout
from gitmem.citations.judging import judge
from gitmem.citations.pinning import pin_for
from gitmem.citations.pins import keys_of, pin_of
from gitmem.citations.resources import place, target_of
from gitmem.citations.roots import CodeRoot
from gitmem.vcs.layout import own_repository

RETRY = '''\
"""Charges cards."""

LIMIT = 3


def charge(provider, payment):
    key = payment.idempotency_key
    for attempt in range(LIMIT):
        answer = provider.send(payment.total, key=key, timeout=2**attempt)
        if answer.is_final:
            return answer
    return None
'''


def checkout_of(folder, files):
    shutil.rmtree(folder, ignore_errors=True)
    write(folder, files)
    paths = [one.relative_to(folder).as_posix() for one in folder.rglob("*") if one.is_file()]
    return Checkout(CodeRoot(str(folder), own_repository(str(folder))), lambda: sorted(paths))


@pytest.fixture
def pin(tmp_path):
    """The pins of some citations, as they read back from a header."""

    def pins(files, *cites):
        checkout = checkout_of(tmp_path / "code", files)
        targets = map(target_of, cites)
        return [pin_of(keys_of(pin_for(checkout, checkout.file(t.path), t))) for t in targets]

    return pins


@pytest.fixture
def fates(tmp_path, pin):
    """What becomes of citations when the files change, as `STATE NOW`. No git is involved."""

    def judged(cites, before, after):
        cited = list(zip(map(target_of, cites), pin(before, *cites), strict=True))
        findings = judge(checkout_of(tmp_path / "code", after), cited)
        return [f"{state} {place(*found[:3])}" if found else state for state, found in findings]

    return judged


@pytest.fixture
def fate(fates):
    """For one citation. A text stands for the cited file alone."""

    def judged(cite, *versions):
        path = target_of(cite).path
        files = ({path: textwrap.dedent(one)} if isinstance(one, str) else one for one in versions)
        return fates([cite], *files)[0]

    return judged


@pytest.fixture
def versions():
    """The text before and after the edits that are written as `«old|new»`. `¶` is a line end."""
    edit = re.compile(r"«(.*?)\|(.*?)»")
    return lambda case: [edit.sub(side, case).replace("¶", "\n") + "\n" for side in (r"\1", r"\2")]


class Project:
    """A code repository with a store in `.gitmem`."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True)
        git(folder, "init", "-q")
        self.write({"pay/retry.py": RETRY, "README.md": f"# {self.folder}\n"})
        self.commit()

    def write(self, files):
        write(self.folder, files)

    def change(self, old, new, path="pay/retry.py"):
        text = (self.folder / path).read_text()
        assert old in text
        self.write({path: text.replace(old, new)})

    def commit(self):
        git(self.folder, "add", "-A")
        git(self.folder, "commit", "-qm", "Work")

    def states(self, store=None, **options):
        results = (store or self.store).verify(**options).results
        return [f"{one.state} {one.now}" if one.now else one.state for one in results]


@pytest.fixture
def new_project(tmp_path):
    return lambda name: Project(tmp_path / name)


@pytest.fixture
def project(new_project, monkeypatch):
    made = new_project("shop")
    monkeypatch.chdir(made.folder)
    made.store = Store.init(made.folder / ".gitmem")
    return made
