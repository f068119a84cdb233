"""In each language that has a reader, a random edit that alters the meaning is never current."""

import random

import pytest
from bench.citation_readers import READERS, trials
from support import LONG

from gitmem.citations.lexing.languages import language_of

_SCRIPT = """\
const url = `${host("//a b")}/v1`, half = (a + b) / 2 // why
export function find(rows, { limit = 1.50 }) {
  if (rows) /a b[/]/.test('it\\'s  so');
  for (const row of rows) { yield_(row?.id, [1, , 2]) }
  return (
    new Map().size - -limit
  )
}
"""
_ELEMENT = """\
const page = (
  <p title="a  b" {...rest}>
    See <a href={`/${id}`}>it's  http://here</a>{" "}
    <b>now</b>, {count} more
  </p>
)
"""
_TYPES = "type Id<T> = (T | null)[]\nconst cast = <T,>(a: T): T => a! as T\n"
_C = """\
#include <sys/stat.h>
#define TWICE(a) ((a) << 1)
static const char *text = "a  // b", quote = '"';
int total(int *a, int b) { /* why */
  return *a - -b / 1.5e+3 + b++ + L'x';
}
"""
SAMPLES = {
    ".py": '''\
def total(rows, *, sep="a  # b"):
    """Sums.

    >>> total([], sep="a  b")
    """
    "x  y".join(rows[1,])  # why
    for (a, b) in rows:
        if a: yield f"{a!r:>{b}} {{ {a['k  l']} }}"
    return (-a) ** 2 - (b - 1.50), rb'\\d  ',
''',
    ".js": _SCRIPT,
    ".jsx": _ELEMENT,
    ".ts": _SCRIPT + _TYPES,
    ".tsx": _ELEMENT + _TYPES,
    ".c": _C,
    ".cpp": _C + """auto raw = R"x(a )" // b)x"; vector<int> big = {1'000, 2};\n""",
    ".go": """\
package a
type Row struct { Id int `json:"id, a"` }
func total(a, b int) (int, error) { // why
\tfor i := 0; i < -a; i++ { c <- f('"', "a  // b", 1.5) }
\traw := `a
  b`
\treturn a &^ b, nil
}
""",
    ".java": '''\
class A<T> {
  String text = """
    a  // b
    """, plain = "a  /* b";
  int total(int a) { /* why */
    return a >>> 1 - -a + '"' + (int) 1.5f;
  }
}
''',
    ".rs": """\
fn total<'a>(a: &'a str, b: (u8,)) -> u8 { // why
    let raw = r#"a " // b"#; /* a /* b */ c */
    match b { (0..=1,) => { f(b'"', "a
  b") }
        _ => g(|x| x.0 - -1.5, (a,)),
    }
}
""",
    ".json": '{\n  "a  b": [1.0, -2, 1e3, true],\n  "url": "http://a/*b",\n  "c": {"d": null}\n}\n',
    ".toml": """\
[tool."a b"]  # why
url = "a # b\\t"
path = 'C:\\a  b'
text = \"\"\"
a  # b

\"\"\"
[[rows]]
at = [1.0, -2, 2026-01-02 03:04:05, {a.b = 1}]
""",
    ".yml": """\
jobs:  # why
  - run: echo 'a'  b,c
    with:
      url: "a # b"
      list: [a, b c]
  - script: |
      if a:  # b

        c
    text: one
      two
""",
    ".css": """\
@media screen and (min-width: 1px) { /* why */
  nav :hover, a.b > c [d="e  f"] {
    margin: calc(1px + -2px) .5em;
    background: url(//a/b.png);
  }
}
""",
    ".sh": """\
deploy() {  # why
  rm -r "$dir/a  b" ${name#a} 'c # d'
  cat <<END
a  # b

END
  echo "$(dirname "$0")" a#b
}
""",
    ".md": """\
# Set up

Run `a  b` and
then *read* on.

- One
  - Two

```py
if a:
    b  # c
```

    indented  code
| a | b |
""",
}


@pytest.mark.parametrize("suffix", SAMPLES)
def test_no_change_of_meaning_passes(suffix):
    found = list(trials(suffix, SAMPLES[suffix], 3000 if LONG else 150, random.Random(1)))
    assert len(found) > 10
    assert [edit for edit, passed in found if passed] == []


def test_every_reader_has_a_sample():
    assert {language_of("a" + one) for one in READERS} == {
        language_of("a" + one) for one in SAMPLES
    }
