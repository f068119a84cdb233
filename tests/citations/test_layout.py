"""Layout is no change, and everything else is, in each language."""

import pytest

ALIKE = [
    ("a.py", "x = f(a, b)", "x = f(\n    a,\n    b,  # why\n)"),
    ("a.py", "x = 'it\\'s'", 'x = "it\'s"'),
    ("a.py", 'x = ("a "\n     "b")', 'x = u"a b"'),
    ("a.py", 'x = ("a{"\n     f"{b+1}")', 'x = f"a{{{b + 1}"'),
    ("a.py", "x = r'\\d'", 'x = "\\\\d"'),
    ("a.py", "if a: b; c", "if a:\n\tb\n\tc"),
    ("a.py", "x = a + \\\n  b", "x = (\n    a\n    + b\n)"),
    ("a.py", "for (a, b) in (c if d else e): pass", "for a, b in c if d else e:\n    pass"),
    ("a.py", "x = (a * b) + (not c)", "x = a * b + (not c)"),
    ("a.py", "x = 1,", "x = (1,)"),
    ("a.py", "x = 0XFF, 1.50, .5, 1E+3,", "x = 0xff, 1.5, 0.5, 1e3"),
    ("a.py", "class A(): 'Some  words.'", 'class A:\n  """\n  Some\n  words.\n  """'),
    ("a.py", "from a import (b,)", "from a import b"),
    ("a.py", "with a as b, c as d: pass", "with (\n  a as b,\n  c as d,\n):\n  pass"),
    ("a.js", "f('a', {'b': 1})", 'f("a", {\n  b: 1,\n});'),
    ("a.js", "xs.map(x => x.y = 1)", "xs.map((x) => (x.y = 1));"),
    ("a.js", "x = a && b || c % 2 * 3", "x = (a && b) || (c % 2) * 3;"),
    ("a.js", "(function () {}())", ";(function () {})();"),
    ("a.js", "x = new A", "x = new A();"),
    ("a.js", "x = /'[/]/gi /* y */", "x = /'[/]/ig;"),
    ("a.js", "x = `a ${ b+1 }`", "x = `a ${b + 1}`;"),
    (
        "a.jsx",
        "x = <a b='c'>don't <i/></a>",
        "x = (\n  <a b=\"c\">\n    don't{' '}\n<i />\n</a>\n);",
    ),
    ("a.ts", "type A = 'a' | B<C<D>>", 'type A =\n  | "a"\n  | B<\n  C<D>\n>;'),
    ("a.ts", "interface A { b: 1, c: 2 }", "interface A {\n  b: 1;\n  c: 2;\n}"),
    ("a.json", '{"a": [1, 2]}', '{\n  "a": [\n    1,\n    2\n  ]\n}'),
    ("a.go", "func f() { a(1, 2); b() }", "func f() {\n\ta(\n\t\t1,\n\t\t2,\n\t) // why\n\tb()\n}"),
    ("a.rs", "match a { B => c(), _ => d }", "match a {\n  B => {\n c()\n }\n  _ => d,\n}"),
    ("a.c", 'int *f(){return g("ab");}', 'int* f()\n{\n  return g("a"\n "b"); /* why */\n}'),
    ("A.java", "int f(){return 1;}", "/** Why. */\nint f() {\n  return 1;\n}"),
    ("a.css", "a.b{color:red;}", "a.b {\n  color: red;\n}"),
    ("a.toml", "a=['b']", 'a = [\n  "b",  # why\n]'),
    ("a.yaml", "a:\n  b: 'c'", 'a:\n    # why\n    b:   "c"'),
    ("a.sh", "if a; then\nb 'c'\nfi", 'if a; then\n  b "c"  # why\nfi'),
    ("a.md", "One two\nthree.", "One\ntwo three."),
    ("a.unknown", "a\n  b", "a\r\n  b\n\n"),
]
UNLIKE = [
    ("a.py", "x = (a,)", "x = (a)"),
    ("a.py", "x = y[k,]", "x = y[k]"),
    ("a.py", "x = a,", "x = a"),
    ("a.py", "f((a, b))", "f(a, b)"),
    ("a.py", "x = (a + b) * c", "x = a + b * c"),
    ("a.py", "x = a - (b - c)", "x = a - b - c"),
    ("a.py", "x = (-a) ** b", "x = -a ** b"),
    ("a.py", "x = (a < b) < c", "x = a < b < c"),
    ("a.py", "x = (await a).b", "x = await a.b"),
    ("a.py", "x = not (a and b)", "x = not a and b"),
    ("a.py", "x = a is (not b)", "x = a is not b"),
    ("a.py", "x = (a if b else c) if d else e", "x = a if b else c if d else e"),
    ("a.py", "assert (a, b)", "assert a, b"),
    ("a.py", "x = ['a', 'b']", "x = ['a' 'b']"),
    ("a.py", "x = 'a  b'", "x = 'a b'"),
    ("a.py", "x = 'a # b'", "x = 'a # c'"),
    ("a.py", "x = f'{a}'", "x = '{a}'"),
    ("a.py", "x = f'{a = }'", "x = f'{a=}'"),
    ("a.py", "x = r'\\n'", "x = '\\n'"),
    ("a.py", "x = b'a'", "x = 'a'"),
    ("a.py", "x = 1.0", "x = 1"),
    ("a.py", "if a:\n  b\nc", "if a:\n  b\n  c"),
    ("a.py", "def f(): 'One.'", "def f(): 'Two.'"),
    ("a.js", "function f() { return x }", "function f() { return\n x }"),
    ("a.js", "f = () => ({})", "f = () => {}"),
    ("a.js", "a;\n(b || c).d()", "a\n(b || c).d()"),
    ("a.js", "if (a); b()", "if (a) b()"),
    ("a.js", "for (;a;) b()", "for (a;;) b()"),
    ("a.js", "a\n++b", "a++\nb"),
    ("a.js", "x = [a,,]", "x = [a,]"),
    ("a.js", "x = (a?.b).c", "x = a?.b.c"),
    ("a.js", "x = a >> (b << c)", "x = a >> b << c"),
    ("a.js", "x = new (f())()", "x = new f()()"),
    ("a.js", "x = /a b/", "x = /a  b/"),
    ("a.js", "x = `a\n b`", "x = `a\n  b`"),
    ("a.jsx", "x = <a>http://one</a>", "x = <a>http://two</a>"),
    ("a.go", "func f() {\nreturn x\n}", "func f() {\nreturn\nx\n}"),
    ("a.rs", "fn f() { x; }", "fn f() { x }"),
    ("a.rs", "let a = (b,);", "let a = (b);"),
    ("a.c", "#define A(x) x", "#define A (x) x"),
    ("a.c", "char a = 'b';", 'char a = "b";'),
    ("a.css", "a.b {}", "a .b {}"),
    ("a.yaml", "a:\n  b: 1\nc: 2", "a:\n  b: 1\n  c: 2"),
    ("a.yaml", "a: |\n  # one", "a: |\n  # two"),
    ("a.sh", "echo '$a'", 'echo "$a"'),
    ("a.sh", "rm -r /tmp/a", "rm -r / tmp/a"),
    ("Makefile", "a:\n\tb", "a:\n    b"),
    ("a.unknown", "a # b", "a # c"),
]


@pytest.mark.parametrize(("path", "before", "after"), ALIKE)
def test_layout_is_no_change(fate, path, before, after):
    assert fate(path, before, after).startswith("fresh")
    assert fate(path, after, before).startswith("fresh")


@pytest.mark.parametrize(("path", "before", "after"), UNLIKE)
def test_a_small_change_of_meaning_is_seen(fate, path, before, after):
    assert fate(path, before, after).startswith("changed")
    assert fate(path, after, before).startswith("changed")


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.c", "a.yaml", "a.sh"])
@pytest.mark.parametrize(
    "saved", [b"\xef\xbb\xbfa = 1\r\nb = 2\r\n", b"a = 1\rb = 2", b"a = 1\nb = 2 \n\n"]
)
def test_marks_and_line_ends_are_no_change(fate, path, saved):
    clean = {path: "a = 1\nb = 2\n"}
    assert fate(f"{path}#L1-L2", clean, {path: saved}) == f"fresh {path}#L1-L2"
    assert fate(f"{path}#L1-L2", {path: saved}, clean) == f"fresh {path}#L1-L2"


def test_text_in_another_encoding_is_compared_byte_for_byte(fate):
    before = {"a.md": b"# Caf\xe9\n\nna\xefve\n"}
    assert fate("a.md#L3", before, {"a.md": b"\n" + before["a.md"]}) == "moved a.md#L4-L4"
    assert fate("a.md#L3", before, {"a.md": b"# Caf\xe9\n\nna\xeeve\n"}) == "changed a.md#L3-L3"
