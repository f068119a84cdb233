"""Minor changes: which they are, who hears of them, and how they are accepted."""

import pytest

from gitmem.citations.changes import minor_change
from gitmem.citations.guessing import in_cited_file
from gitmem.citations.old_code import OldCode
from gitmem.citations.source_file import SourceFile

# `«old|new»` is the edit, and `¶` a line end. The last definition, `f` or `C`, is cited.
MINOR = [
    "def f(a«|: int», *b«|: str», c«|: bool»=True)«| -> None»: return a",
    "def f(a: «Optional[List[str]]|list[str]»): return a",
    "async def f(a: «'Cart'|Cart»): return await a",
    "def f():¶ x«|: int» = 1¶ return x",
    "def f(a):¶ «|'Sums.'»¶ return a",
    "def f(a):¶ '«Sums|Adds up».\\n>>> f(1)'¶ return a",
    "def f(a):¶ «n|count» = a + 1¶ return [«x|item» * «n|count» for «x|item» in a]",
    "def f():¶ try: g()¶ except E as «e|error»: log(f'{«e|error»}')",
    "def f():¶ «n|m» = 1¶ def g(): return «n|m»¶ return g()",
    "@functools.lru_cache(9)¶def f(a«|: int»): return a",
    "class C(Base):¶ @property¶ def a(self)«| -> int»: return g(self.a)",
    "class C:¶ limit«|: int» = 1",
    "class C(Base):¶ «'One.'|'Two.'»¶ def __init__(self):¶  self.a«|: int» = 1",
    "@dataclass¶class C:¶ a: int¶ def g(self, b«|: int»): pass",
    "f«|: Final» = 30",
]
NOT_MINOR = [
    "def f(a«|: int»=«1|2»): return a",
    "def f(«a|b»): return «a|b»",
    "def f(): return lambda «a|b»: «a|b»",
    "def f(a):¶ x«|: int» = «1|True»¶ return x",
    "def f():¶ x«|: int» = «1|1.0»¶ return x",
    "def f():¶ x: int« = 1|»¶ return x",
    "def f(): return «one|two»",
    "def f():¶ global a, b¶ «a|b» = 1",
    "def f():¶ a, b = g()¶ return «a|b»",
    "def f():¶ a = 1¶ «b|a» = 2¶ return a",
    "def f():¶ «n|len» = 1¶ return len(«n|len»)",
    "def f(): return [«x|y» for «x|y» in «x|y»]",
    "def f():¶ «a|b» = 1¶ return T.format(**locals())",
    "def f():¶ «a|b» = 1¶ return eval(T)",
    "def f():¶ «a|b» = 1¶ return f'{«a|b»=}'",
    "def f(rows):¶ «top|most» = 1¶ return rows.query('a > @top')",
    "def f(db):¶ «rows|frame» = load()¶ return db.sql('select a from rows')",
    "def f():¶ import «a|b»¶ return «a|b».x",
    "def f():¶ def «a|b»(): pass¶ return «a|b»",
    "def f():¶ class A: «a|b» = 1¶ return A",
    "def f():¶ «a|b» = 1¶ return g(«a|b»=«a|b»)",
    "class C:¶ def g(self): self.«a|b» = 1",
    "class C: «a|b» = 1",
    "@dataclass¶class C:¶ a«|: int» = 1",
    "@dataclass¶class C:¶ a: «int|ClassVar[int]» = 1",
    "class C(Model):¶ a: «int|str»",
    "class C(NamedTuple):¶ a: «int|str»",
    "class C(metaclass=Checked):¶ def g(self, a: «int|str»): pass",
    "@app.get('/')¶def f(a: «int|str»): pass",
    "@show.register¶def f(a: «int|str»): pass",
    "@checked¶class C:¶ def g(self, a: «int|str»): pass",
    "def f(a: «int|str» = Query(1)): pass",
    "def f(a: Annotated[int, «one|two»]): pass",
    "def f(a: conint(gt=«a|b»)): pass",
    "def f(a: «int|str»): pass¶run(f)",
    "class C:¶ def __init__(self, a: «int|str»): pass¶x = Depends(C)",
    "from fastapi import Request¶def f(a: «int|str»): pass",
    "def f(a: «int|str»): return get_type_hints(g)",
    "@click.command()¶def f(): '«One|Two».'",
    "def f(): '«One|Two».'¶TOOLS = [f]",
    "def f():¶ '«One|Two».'¶ print(f.__doc__)",
    "def f(): '>>> f()\\n«1|2»'",
    "class C(Shell):¶ def do_go(self): '«One|Two».'",
    "def f():¶ g()¶ '«one|two»'",
    "def f(a«|: int»): return cast(«A|B», a)",
    "«|@cache¶»def f(a«|: int»): return a",
    "«|async »def f(a«|: int»): return a",
    "class C:¶ def g(self):¶  «k|__class__» = B¶  return super().g()",
    "class C:¶ def g(self):¶  __a = 1¶  «b|_C__a» = 2¶  return __a",
    "def f(a):¶ «b|c» = 1¶ match a:¶  case [*b]: pass¶ return «b|c»",
    "def f():¶ «T|U» = int¶ def g(a: T): pass",
    "def f(a):¶ «x|y» = a¶ return evaluate('x + 1')",
    "def f(a):¶ «x|y» = a¶ return builtins.locals()",
    "def f(a: «int|str»): pass¶run(f if b else g)",
    "def f(a: «int|str»): pass¶for h in (f, g): run(h)",
    "def f(): '```\\nassert «a|b»\\n```'",
    "from app import cache¶@cache¶def f(a: «int|str»): pass",
]
MINOR_SCRIPTS = [
    "function f(a«|: number», b«|: string» = 'x')«|: void» { g(a, b) }",
    "const f = «a|(a: Row)» => a.id",
    "function f(«a: A|¶ a: {¶  b: B¶ },¶») { const x«|: X» = a; return x }",
    "function f(a) { let «n|count» = 0; for (const «x|item» of a) «n|count» += «x|item»;"
    " return `${«n|count»}` }",
    "function f() { try { g() } catch («e|error») { log({ cause: «e|error» }) } }",
    "function f() { const [«a|b», { k: «c|d» }] = g(); return «a|b».a + «c|d» }",
    "class C { size«|: number» = 1; g(a«|: A») {} }",
    "const f«|: number» = 30",
]
NOT_MINOR_SCRIPTS = [
    "function f(a«|: number» = «1|2») {}",
    "function f(«a|b») { return «a|b» }",
    "function f() { const «a|b» = 1; return g((«a|b») => «a|b», «a|b» => 1) }",
    "function f() { return «a|b» }",
    "function f() { { const «a|b» = 1 } return «a|b» }",
    "function f() { for («a|b» of c) g(«a|b») }",
    "function f() { const a = 1, b = 2; return «a|b» }",
    "function f() { const «a|b» = 1; return { «a|b» } }",
    "function f() { const { «a|b» } = g(); return «a|b» }",
    "function f() { const «a|b» = () => 1; return «a|b».name }",
    "function f() { const «A|a» = g(); return <«A|a» /> }",
    "function f() { const «a|b» = 1; return eval(c) }",
    "function f(a«|: A») { «|/*#__PURE__*/ »g() }",
    "const f = { «a|b»: 1 }",
    "interface f { a: «A|B» }",
    "type f = (a: «A|B») => void",
    "class C { constructor(@Inject() a: «A|B») {} }",
    "@Injectable()¶export class C { constructor(a: «A|B») {} }",
    "class C { constructor(«|private »a«|: A») {} }",
    "function f() { const «a|b» = (() => 1) as F; return «a|b».name }",
    "function f() { var «a|arguments»; return «a|arguments» }",
    "import { h } from 'p'¶function f() { const «a|h» = g(); return <p>{«a|h»}</p> }",
]


@pytest.fixture
def change(pin, versions):
    def found(case, cite=None, path="a.py"):
        before, after = versions(case)
        cite = cite or ("::C" if "class C" in case else "::f")
        (pinned,) = pin({path: before}, path + cite)
        old, file = (SourceFile(path, text.encode()) for text in (before, after))
        guess = in_cited_file(pinned, file) or (path, 0, 0)
        return minor_change(pinned, OldCode(old, *pinned.lines), file, guess[1:3])

    return found


@pytest.mark.parametrize("case", MINOR)
def test_these_are_minor(change, case):
    assert change(case)


@pytest.mark.parametrize("case", NOT_MINOR)
def test_these_are_not(change, case):
    assert change(case) is None


@pytest.mark.parametrize("case", MINOR_SCRIPTS + NOT_MINOR_SCRIPTS)
def test_in_typescript(change, case):
    assert bool(change(case, path="a.tsx")) == (case in MINOR_SCRIPTS)


def test_a_method_of_a_decorated_class_and_lines_within_a_function(change):
    assert change("@Get()¶export class C {¶ g(a: «A|B») {}¶}", "::g", "a.ts") is None
    found = change("function f(«a|¶ a: Row,¶») {¶ const «b|c» = a¶ g(«b|c»)¶}", "#L3", "a.ts")
    assert found.place == ("a.ts", 5, 5, "f") and {"Row", "b", "c"} <= found.words


def test_a_property_with_a_setter_stays_cited_by_its_name(project, versions):
    case = "class A:¶ @property¶ def a(s)«| -> int»: ...¶ @a.setter¶ def a(s, b): ..."
    before, after = versions(case)
    project.write({"a.py": before})
    project.commit()
    project.store.add("Size", cite="a.py::A.a")
    project.write({"a.py": after})
    assert project.store.accept_minor().changed
    assert [(one.resource, one.state) for one in project.store.verify().results] == [
        ("a.py::A.a", "fresh")
    ]


def test_nor_is_a_stub_or_a_docstring_that_is_cited_alone(change):
    assert change("def f(a: «int|str»): ...", path="a.pyi") is None
    assert change("def f():¶ '«One|Two».'¶ g()", "#L2") is None


def test_cited_lines_are_found_by_their_place_in_the_tree(change):
    case = "«|import os¶»def f():¶«| 'Goes.'¶» «a|b» = g()¶ h(«a|b»)¶ h(«a|b»)¶ return «a|b»"
    assert change(case, "#L4").place == ("a.py", 6, 6, "f")


def test_a_copy_in_another_class_does_not_stand_in(change):
    case = "class A:¶ def g(a): return «a|-a»¶class B:¶ def g(a«|: int»): return a"
    assert change(case, "#L2") is None


@pytest.mark.parametrize(
    ("text", "is_minor"),
    [
        ("Each payment is sent again", True),
        ("It takes Payments only", False),
        ("The idempotency token is reused", False),
        ("It has no type hints", False),
    ],
)
def test_the_memory_must_mention_nothing_that_differs(project, text, is_minor):
    project.store.add(text, cite="pay/retry.py::charge")
    project.change("    key = ", "    idempotency_token = ")
    project.change("key=key", "key=idempotency_token")
    project.change("provider, payment)", "provider: Gateway, payment)")
    if "Payments" in text:
        project.change("payment)", "payment: Payment)")
    (found,) = project.store.verify().results
    assert (found.state, found.minor) == ("changed", is_minor)


@pytest.fixture
def annotated(project):
    """`limit` and `zeal` have a real change. `retries`, saved last, has only a minor one."""
    project.store.add("Limit", cite="pay/retry.py::LIMIT")
    project.store.add("Zeal", cite=["pay/retry.py::LIMIT", "pay/retry.py#L7"])
    project.store.add("Retries", cite="pay/retry.py::charge")
    project.change("    key = ", "    key: str = ")
    project.change("LIMIT = 3", "LIMIT = 4")
    return project


def test_it_stays_stale_but_comes_last_and_warns_no_agent(annotated):
    store = annotated.store
    for listed in (store.list(to_review=True), store.list(stale=True, sort="title")):
        assert [(one.stale, one.minor) for one in listed.results][1:] == [
            (True, False),
            (True, True),
        ]
    assert store.list(to_review=True, limit=1, offset=2).results[0].title == "Retries"
    assert store.show("retries").minor and not store.show("zeal").minor
    text = "Declined cards are charged again by the nightly settlement worker"
    store.edit("retries", append=text)
    assert text in (told := store.context(text).text) and "Warning" not in told
    annotated.change("2**attempt", "30")
    assert "Warning" in store.context(text).text


def test_ignore_minor_passes_only_minor_changes(annotated):
    store = annotated.store
    assert not store.verify(ignore_minor=True).ok and not store.verify("retries").ok
    found = store.verify("retries", ignore_minor=True)
    assert (found.ok, found.minor, found.counts["changed"]) == (True, 1, 1)


def test_all_are_accepted_at_once_and_no_text_is_vouched_for(annotated):
    store = annotated.store
    assert "not minor" in store.accept_minor("zeal").notes[0]
    assert store.accept_minor().ids == ("fact/retries",)
    assert {one.title for one in store.list(stale=True).results} == {"Limit", "Zeal"}
    assert store.show("retries").trust == store.show("zeal").trust
    assert not store.accept_minor().changed


def test_a_change_is_not_minor_without_the_old_code(project):
    project.change("2**attempt", "30")
    project.store.add("Retries", cite="pay/retry.py::charge")
    project.change("    key = ", "    key: str = ")
    assert not project.store.verify(ignore_minor=True).ok
