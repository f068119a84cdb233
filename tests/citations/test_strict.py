"""Fresh means fresh: small edits of behaviour, in the places where a lexer is easily fooled."""

import pytest

# `«old|new»` is the edit, and `¶` a line end.
EDITS = [
    # Interpolation
    ("a.kt", 'val u = "${env ?: "https://old.example"}/«v1|v2»"'),
    ("a.cs", 'var u = $"{Host("https://old.example")}/«v1|v2»";'),
    ("a.cs", 'var u = $"{F("a« |  »b")}";'),
    ("a.swift", 'let u = "\\(host("https://a"))/«v1|v2»"'),
    ("a.scala", 'val u = s"${f("a« |  »b")}"'),
    ("a.dart", "var u = '${f('http://a')}/«v1|v2»';"),
    ("a.groovy", 'def u = "${f("//a")}«1|2»"'),
    ("a.php", '<?php $u = "{$a["#"]}«1|2»";'),
    ("a.rb", 'u = "#{f("a #b")}«1|2»"'),
    ("a.tf", 'u = "${f("a« |  »b")}"'),
    ("a.scss", 'a { b: "#{f("x« |  »y")}" }'),
    ("a.sh", 'u="$(f "a« |  »b")"'),
    ("a.sh", "u=${a:- #«1|2»}"),
    ("a.py", 'u = f"{d["a« |  »b"]}"'),
    ("a.py", 'u = f"{d["#"]}«1|2»"'),
    ("a.py", 'u = f"{« |»{1}}"'),
    # Raw and foreign strings
    ("a.cs", 'var u = @$"C:\\" + "//«1|2»";'),
    ("a.kt", 'val u = """¶a«| »¶"""'),
    ("a.swift", 'let u = #"a"« |  »b"#'),
    ("a.cpp", 'auto u = R"-(a" // «1|2» ")-";'),
    ("a.c", 'char *u = "\\x1«" "|»a";'),
    ("a.c", "int u = 'a« |  »b';"),
    ("a.c", "#include <a//«b|c».h>"),
    ("A.java", 'String u = """¶ \\""" // «1|2»¶ \\"""¶ """;'),
    ("a.rb", "u = %q(a #«1|2»)"),
    ("a.rb", 'u = "a¶«  |    »b"'),
    ("a.pl", "$u = q{a« |  »b};"),
    ("a.php", "<?php f(); ?>¶<a href=//«one|two»>"),
    ("a.lua", "--[==[ ]] ]==] f(«1|2»)"),
    ("a.sql", "select $$a -- «1|2»$$"),
    ("a.sql", "select 'a\\' -- «1|2»'"),
    ("a.sh", 'u="a¶# «1|2»¶"'),
    ("a.sh", "cat <<E¶a¶«|¶»b¶E"),
    ("a.sh", "cat <<\\E¶# «1|2»¶E"),
    ("a.sh", "rm a \\¶«|¶»b"),
    ("a.toml", """u = «'a\\"b'|"a\\"b"»"""),
    ("a.toml", 'u = """a\\""" # «1|2» \\""" """'),
    ("a.yml", "u: a« |  »b"),
    ("a.yml", "u: a,«| »b"),
    ("a.yml", "u: echo «'a'|\"a\"»"),
    ("a.yml", 'u: "a¶  # «1|2»"'),
    ("a.yml", "u: |¶  a¶«|¶»  b"),
    ("a.yml", "u: |¶  a¶    «|  »b"),
    ("a.yml", "- a:¶  «|  »b: 1"),
    ("a.properties", "u = a«| »"),
    ("a.ini", "[a]¶u = a \\¶#«1|2»"),
    ("Makefile", "U = a«| »"),
    ("a.html", "<pre>¶a¶«|¶»b</pre>"),
    ("a.json", '{"u": 1«|.0»}'),
    ("a.json", '{"u": 1«|,»}'),
    ("a.py", '"a« |  »b".join(u)'),
    ("a.py", "if a: 'a« |  »b'.join(u)"),
    ("a.jsx", "u = <a>b« |»<i /></a>"),
    ("a.jsx", 'u = <a>¶<b />«{" "}|»¶<i />¶</a>'),
    ("a.jsx", "u = <pre>a« |  »b</pre>"),
    ("a.tsx", "u = <List<T> a={1}>¶http://«one|two»¶</List>"),
    # Regular expressions
    ("a.js", "if (a) /b« |  »c/.test(d)"),
    ("a.js", "if (a) /[//]«1|2»/.test(d)"),
    ("a.js", "{}¶/b« |  »c/.test(d)"),
    ("a.js", "for (a of /b« |  »c/.exec(d)) f()"),
    ("a.rb", "u =~ /a« |  »b/"),
    ("a.pl", "s/a #«1|2»/b/;"),
    ("a.groovy", "u = ~/a« |  »b/"),
    # Comments that are directives, or that end elsewhere
    ("a.go", "//go:build «linux|windows»¶¶package a"),
    ("a.go", "// +build «linux|windows»¶¶package a"),
    ("a.go", "//«| »go:embed a.txt¶var u string"),
    ("a.go", 'package a¶/*¶int f() { return «1|2»; }¶*/¶import "C"'),
    ("a.go", "func Example() {¶f()¶// Output:¶// «1|2»¶}"),
    ("a.py", "# -*- coding: «utf-8|latin-1» -*-¶u = 1"),
    ("a.py", "#!/usr/bin/python«2|3»¶u = 1"),
    ("a.py", '# /// script¶# dependencies = ["«a|b»"]¶# ///¶u = 1'),
    ("a.py", "# cython: boundscheck=«True|False»¶u = 1"),
    ("a.js", 'import(/* webpackChunkName: "«a|b»" */ "./c")'),
    ("a.js", "u = «/*#__PURE__*/ |»f(«|/*#__PURE__*/ »g())"),
    ("a.jsx", "/** @jsx «h|m» */¶u = <a />"),
    ("a.ts", '/// <reference lib="«dom|es5»" />¶let u'),
    ("a.ts", "f()¶«// @ts-expect-error¶|»g()"),
    ("a.js", "f()¶//# sourceMappingURL=«a|b».map"),
    ("a.js", "f() // a\u2028g(«1|2»)"),
    ("a.rb", "# frozen_string_literal: «true|false»¶u = 1"),
    ("Dockerfile", "# syntax=docker/dockerfile:«1|2»¶FROM a"),
    ("a.sh", "#SBATCH --time=«1|2»¶run"),
    ("a.yml", "#cloud-«config|boothook»¶a: 1"),
    ("a.sql", "select /*+ index(«a|b») */ 1"),
    ("a.sql", "select 1 /*!50000 , «1|2» */"),
    ("a.c", "f(); // a«| \\»¶g();"),
    ("A.java", "int u = 1; // \\u000a u = «1|2»;"),
    ("a.rs", '/* /* */ " */ f("//", «1|2»); // "'),
    ("a.kt", "/* /* */ // */ f(«1|2»)"),
    ("a.js", "//= require «a|b»¶f()"),
    ("a.js", "u = «/* GraphQL */ |»`{ a }`"),
    ("a.js", "«/* IFDEBUG */|»¶f()"),
    ("a.css", "/* autoprefixer grid: «on|off» */¶a { b: c }"),
    ("a.go", 'package a // import "«a|b».example/c"'),
    ("A.java", "//DEPS a:b:«1|2»¶class A {}"),
    ("A.java", "native void f() /*-{¶ g(«1|2»);¶}-*/;"),
    ("a.c", "// RUN: cc -O«1|2» %s¶int u;"),
    ("a.py", "# MAGIC %pip install «a|b»¶u = 1"),
    ("a.sh", "#$ -l h_rt=«1|2»¶run"),
    ("a.sh", "# Required-Start: $«network|syslog»¶run"),
    ("a.sh", "# chkconfig: 2345 «20|30» 80¶run"),
    ("a.yml", "a: b  # [«linux|win»]"),
    ("a.yml", 'a: b # {"$imagepolicy": "«a|b»"}'),
    ("a.yml", "#@ if «a|b»:¶a: 1"),
    ("a.yml", "# {{ if .«a|b» }}¶a: 1"),
    # What a macro may quote
    ("a.c", "puts(STR(a« + |+»b));"),
    ("a.c", "#define say(a) puts(#a)¶void f() { say(g(1,« |»2)); }"),
    ("a.cpp", "auto u = GLSL(¶ a // )¶ b« |»;¶);"),
    ("a.rs", "const U: &str = stringify!(¶ a« |»::b¶);"),
    ("a.rs", "fn f() { cmd! { ls -« |»l } }"),
    # Code inside prose
    ("a.md", "```py¶if a:¶    b«¶    | »c¶```"),
    ("a.md", "```sh¶rm a«¶| »b¶```"),
    ("a.md", "- a¶¶  ~~~¶  f('a« |  »b')¶  ~~~"),
    ("a.md", "Run:¶¶    rm a«¶    | »b"),
    ("a.md", "Split at `a« |  »b`."),
    ("a.md", "---¶a: 1«¶| »b: 2¶---"),
    ("a.md", "a«¶| »- b"),
    ("a.rst", "Run::¶¶  rm a«¶  | »b"),
    ("a.adoc", "----¶rm a«¶| »b¶----"),
    ("a.py", "def f():¶ '''¶ >>> f('a« |  »b')¶ '''"),
    ("a.py", "'''Options:¶ -a« |  »b¶'''¶parse(__doc__)"),
    ("a.rs", "/// ```¶/// assert!(«a|b»);¶/// ```¶fn f() {}"),
    # Spacing and punctuation that mean something
    ("a.css", "nav« |»:hover { a: b }"),
    ("a.css", "a« |»[b] { c: d }"),
    ("a.css", "a { b: calc(1px« + |+»2px) }"),
    ("a.css", "@media a and« |»(b) { c { d: e } }"),
    ("a.css", "a { b: c //«1|2»; }"),
    ("a.js", "u = function () {}«;|»¶(g)()"),
    ("a.js", "if (a) b(); else«;|» c()"),
    ("a.js", "async« |¶»function f() {}"),
    ("a.js", "class A { static« |;»a() {} }"),
    ("a.js", "class A { get«;|»¶a() {} }"),
    ("a.ts", "f()¶declare« |¶»const a = 1"),
    ("a.py", "u = '\\0«' '|»1'"),
    ("a.rs", "#[derive(Parser)]¶struct A {¶/// «One|Two»¶a: u8 }"),
    ("a.c", "F(a«,|»);"),
    ("a.rs", "if (a«,|») == b {}"),
    ("a.kt", "val u = f« |¶»{ 1 }"),
    ("a.swift", "let u = a« |»?? b"),
    ("a.c", 'char *u = "?«" "|»?!";'),
    ("a.c", "int a«| »\\¶b;"),
    ("a.c", "#define V 1«| »-rc"),
    ("a.c", "#define A «/*¶*/|¶» b¶int u;"),
    ("a.cpp", "auto u = a.«| »*b;"),
    ("a.go", "type T[P *C«,|»] struct{}"),
    ("a.go", "// +build linux¶«¶|»package a"),
    ("a.rs", "fn f() { g([if a {1} else {2}«,|» -1]) }"),
    ("a.rs", "fn f() { if (a«,|»¶) == b {} }"),
    ("a.rs", "macro_rules! m { [$a:expr«,|»¶] => { 1 }; }"),
    ("a.rs", "/// Use:¶///¶///     assert!(«a|b»);¶fn f() {}"),
    ("a.rs", "/**¶~~~¶assert!(«a|b»);¶~~~¶*/¶fn f() {}"),
    ("A.java", "/** Old.¶ *«| @deprecated» */¶class A {}"),
    ("a.ts", "/** Old. «|@internal» */¶export const u = 1"),
    ("a.css", "a { --x:« |»; }"),
    ("a.css", ".\\31 «| »a { b: c }"),
    ("a.css", "a«/**/| »* { b: c }"),
    ("a.toml", "«[[a]]|[ [a] ]»¶b = 1"),
    ("a.toml", "a = 1«¶| »b = 2"),
    ("a.sh", "[[ a =~ (b«  | »c) ]]"),
    ("a.sh", "u[a«  | »b]=1"),
    ("a.py", "class A:¶ «(a)|a»: int = 1"),
    ("a.md", "- a¶¶«  | »b"),
    # Parentheses and semicolons that precedence does not explain
    ("a.js", "«'use strict'|('use strict')»"),
    ("a.js", "«|;»'use strict'"),
    ("a.js", "u = «(new a[0])|new a[0]».c"),
    ("a.js", "using«;|» a = f()"),
    ("a.rs", "fn f() { g(a | «{ b == c }|b == c») }"),
    ("a.js", "«function f(){}|(function f(){})»"),
    ("a.js", "export default «class A {}|(class A {})»"),
    ("a.js", "switch (a) { case 1: «{b}|({b})» }"),
    ("a.js", "[«a|(a)» = () => {}] = b"),
    ("a.js", "if (a) {} while (b)«;|» f()"),
    ("a.js", "class A { a = 1«;|»¶in() {} }"),
    ("a.js", "u = async« |¶»a => a"),
    ("a.ts", "type U = «(readonly A[])|readonly A[]»[]"),
    ("a.ts", "f(«(a < b)|a < b», c > (d || e))"),
]
PROSE = [
    ("a.py", "u = 1  # «One|Two: a note»"),
    ("a.py", "u = 1«|  # type: ignore[a]  # noqa: E501»"),
    ("a.py", "def f():¶ '''One«¶ | »two.'''"),
    ("a.js", "/** @param a «One|Two» */¶f(a) // TODO: «one|two»"),
    ("a.jsx", 'u = <a>one« |¶»two«{" "}¶| »<i /></a>'),
    ("a.c", "int u = MAX(«|¶ »a,« |¶ »b /* «One|Two». */) + f(a« |»+1); // NOTE: «one|two»"),
    ("a.rs", 'fn f() { println!("{}", a« |»+1); }'),
    ("a.py", "# ======«|==»¶# default: «one|two»¶# HTTP is «one|two».¶u = 1"),
    ("a.go", "// See https://«one|two».example¶package a"),
    ("a.rs", "/// «One|Two».¶fn f<'a>(a: &'a u8) {}"),
    ("a.yml", "- a:¶  «|  »  b: c # «one|two»¶  d: |¶    «|  »e"),
    ("a.sh", 'cd "$(dirname "$0")"¶cat <<E¶a¶E¶«|  »f # «one|two»'),
    ("a.md", "- One¶¶```¶a¶```¶¶Three« |¶»four."),
]


@pytest.mark.parametrize(("path", "case"), EDITS)
def test_an_edit_of_behaviour_is_never_current(fates, versions, path, case):
    for before, after in (versions(case), versions(case)[::-1]):
        cites = [path, f"{path}#L1-L{before.count(chr(10))}"]
        found = fates(cites, {path: before}, {path: after})
        assert {one.split()[0] for one in found} <= {"changed", "gone"}
        assert fates(cites[1:], {path: before}, {path: f"\n{before}"})[0].startswith("moved")


@pytest.mark.parametrize(("path", "case"), PROSE)
def test_prose_in_comments_is_still_layout(fate, versions, path, case):
    before, after = versions(case)
    assert fate(path, {path: before}, {path: after}).startswith("fresh")


@pytest.mark.parametrize(
    ("cite", "case"),
    [
        ("a.go::u", "package a¶// The page.¶//go:embed «a|b».txt¶var u = 1"),
        ("a.go::f", "package a¶«//go:noinline¶|»func f() {}"),
        ("A.java::f", "class A {¶/**¶«Old.|@deprecated»¶*/¶void f() {}¶}"),
        ("a.rs::f", "/// ```¶/// assert!(«a|b»);¶/// ```¶fn f() {}"),
        ("a.go::f", "package a¶//go:linkname f «a|b».f¶¶func f() {}"),
        ("a.sh::f", "f() {¶  cat <<END¶a¶END¶  rm «a|b»¶}"),
        ("a.kt::f", 'fun f() {¶  g("${h("}")}")¶  g(«1|2»)¶}'),
        ("a.kt::f", 'fun f() {¶  g("${h("https://a")}/«1|2»")¶}'),
        ("a.toml::u", 'u = """¶a = «1|2»¶"""'),
        ("a.yml::u", "u: |¶  a¶  # «1|2»"),
        ("a.ini::u", "u =¶  a = «1|2»"),
    ],
)
def test_all_of_a_symbol_is_watched(fate, versions, cite, case):
    before, after = versions(case)
    assert fate(cite, before, after).startswith("changed")
    assert fate(cite, before, f"\n{before}").startswith("fresh")


@pytest.mark.parametrize("line", ["#!/usr/bin/python", "# coding: latin-1"])
def test_a_first_line_acts_only_at_the_top(fate, line):
    after = {"a.py": f"\n\n{line}\nu = 1\n"}
    assert fate("a.py", f"{line}\nu = 1\n", after).startswith("changed")


@pytest.mark.parametrize("cite", ["a.yml", "a.yml#L2", "a.yml::u"])
@pytest.mark.parametrize(
    ("header", "end", "state"),
    [("|", "", "changed"), ("|+", "\n\n", "changed"), ("|", "\n\n", "fresh"), ("|-", "", "fresh")],
)
def test_a_block_of_yaml_holds_the_line_ends_of_its_file(fate, cite, header, end, state):
    before, after = ({"a.yml": f"u: {header}\n  a{one}"} for one in ("\n", end))
    assert fate(cite, before, after).startswith(state)
    assert fate(cite, after, before).startswith(state)


def test_a_hidden_edit_does_not_pass_in_another_file(fate, versions):
    before, after = versions('fun f(a: Int, b: Int) {¶  g(a, b, "${h("//a")}/«1|2»")¶}')
    assert fate("a.kt#L1-L3", before, {"b.kt": before}) == "moved b.kt#L1-L3"
    assert fate("a.kt#L1-L3", before, {"b.kt": after})[:4] in ("chan", "gone")


class TestANameWithSeveralDefinitions:
    TEXT = (
        "class A:¶ @property¶ def size(self): return {}¶ def other(self): return {}¶"
        " @size.setter¶ def size(self, to): self.to = to * {}¶"
    ).replace("¶", "\n")

    @pytest.mark.parametrize(
        ("after", "expected"),
        [
            ("\n" + TEXT.format(1, 1, 1), "fresh a.py#L3-L7"),
            (TEXT.format(1, 2, 1), "fresh a.py#L2-L6"),
            (TEXT.format(2, 1, 1), "changed a.py#L2-L6"),
            (TEXT.format(1, 1, 2), "changed a.py#L2-L6"),
            (TEXT.format(1, 1, 1).partition(" @size")[0], "changed a.py#L2-L3"),
            (TEXT.format(1, 1, 1) + " @size.deleter\n def size(self): ...", "changed a.py#L2-L8"),
            ({"b.py": TEXT.format(1, 1, 1)}, "moved b.py#L2-L6"),
            ("class A: ...", "gone"),
        ],
    )
    def test_each_is_watched_and_nothing_between(self, fate, after, expected):
        assert fate("a.py::size", self.TEXT.format(1, 1, 1), after) == expected

    @pytest.mark.parametrize(
        ("cite", "case"),
        [
            (
                "a.py::f",
                "@overload¶def f(a: int): ...¶@overload¶def f(a: «A|B»): ...¶def f(a): g()",
            ),
            ("A.java::A.f", "class A {¶ void f() {}¶ void f(int a) { g(«1|2»); }¶}"),
            ("a.kt::f", 'fun f() {}¶fun f(a: A) = "${h("//a")}/«1|2»"'),
            ("a.ts::f", "function f(a: «1|2»): void;¶function f(a: any) {}"),
            ("a.js::size", "class A {¶ get size() { return 1 }¶ set size(a) { g(«1|2») }¶}"),
        ],
    )
    def test_overloads(self, fate, versions, cite, case):
        before, after = versions(case)
        assert fate(cite, before, f"\n{before}").startswith("fresh")
        assert fate(cite, before, after).startswith("changed")
