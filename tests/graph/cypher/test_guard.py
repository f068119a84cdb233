"""What reaches the engine, checked without running it and by a reader other than the guard's."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitmem import GitmemError
from gitmem.graph.cypher.guard import statement_of

REFUSED = [
    "CREATE (:Memory {id: 'x'})",
    "MATCH (m) SET m.title = 'x'",
    "MATCH (m) DETACH DELETE m",
    "match (m) remove m.title",
    "MERGE (m:Memory {id: 'x'})",
    "WITH 1 AS x CREATE(:Memory {id: 'x'})",
    "MATCH (m) RETURN m; DROP TABLE Memory",
    "ALTER TABLE Memory ADD x INT64",
    "LOAD FROM 'notes.csv' RETURN *",
    "UNWIND [1] AS x lOaD/**/FrOm 'notes.csv' RETURN *",
    "WITH 1 AS x\u00a0LOAD\u3000FROM 'notes.csv' RETURN *",
    "WITH 1 AS x // note\rLOAD FROM 'notes.csv' RETURN *",
    "WITH '//' AS x LOAD WITH HEADERS (a STRING) FROM 'notes.csv' RETURN *",
    "WITH 'a\\\\' AS x LOAD FROM 'notes.csv' RETURN 'b'",
    "RETURN 1 UNION CALL read_csv_serial('notes.csv') RETURN *",
    "COPY (MATCH (m) RETURN m.id) TO 'out.csv'",
    "EXPORT DATABASE 'out'",
    "IMPORT DATABASE 'in'",
    "ATTACH 'other.db' AS other (dbtype lbug)",
    "USE other",
    "INSTALL json",
    "FORCE INSTALL json",
    "LOAD EXTENSION 'x.so'",
    "CALL threads=99",
    "PROFILE CREATE (:Memory {id: 'x'})",
    "/* RETURN */ CHECKPOINT",
    "BEGIN TRANSACTION",
]
DANGEROUS = """create merge set delete detach drop alter copy load from to call export import attach
    use install uninstall update checkpoint begin commit comment profile yield glob nextval setseed
    read_csv_serial read_parquet read_npy file_info""".split()  # noqa: SIM905
PIECES = [
    *DANGEROUS,
    *[
        "match",
        "return",
        "with",
        "as",
        "limit",
        "lower",
        "x",
        "1",
        "1e",
        "1.",
        "$p",
        "ſet",
        "ＳＥＴ",
    ],
    *"'\"`\\.:;,()[]{}*/-|$ \n\r\t\0\x1f\u00a0\u180e\u2028",
    *["//", "/*", "*/", "**/", "\\'", "\\u0027", "``", "'a'", "`a`", " ", " ", " ", " "],
]


def bare_words(statement):
    """The words outside strings and backticks. Fails on what the engine could misread."""
    rest = re.sub(r"'(?:[^'\\]|\\['\\])*'|`[^`]+`", " ", statement)
    assert re.fullmatch(r"[A-Za-z0-9_ \-+*/%^=<>~|&!:,.()\[\]{}]*", rest), statement
    assert "//" not in rest and "/*" not in rest, statement
    return re.findall(r"[a-z_][a-z0-9_]*", rest.lower())


@pytest.mark.parametrize("query", REFUSED)
def test_what_does_more_than_read_is_refused(query):
    with pytest.raises(GitmemError) as raised:
        statement_of(query, {})
    assert raised.value.code == "query-refused"


def test_no_spelling_brings_a_dangerous_word_to_the_engine():
    chance, accepted = random.Random(8), 0
    for _ in range(30_000):
        pieces = chance.choices(PIECES, k=chance.randint(1, 7))
        query = chance.choice(["return ", "match (m) ", "with 1 as x "]) + "".join(pieces)
        try:
            statement = statement_of(query, {"p": "".join(chance.choices(PIECES, k=3))}, 5)
        except GitmemError:
            continue
        accepted += 1
        assert not set(bare_words(statement.text)) & set(DANGEROUS), query
    assert accepted > 5000


@given(
    st.recursive(
        st.text() | st.floats() | st.integers(),
        lambda one: st.lists(one) | st.dictionaries(st.text(), one),
        max_leaves=4,
    )
)
def test_a_parameter_stays_a_value(value):
    try:
        statement = statement_of("RETURN $p", {"p": value})
    except GitmemError as error:
        assert error.code == "query-invalid"
    else:
        assert all(re.fullmatch(r"return|e\d*", word) for word in bare_words(statement.text))


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (" // nothing", "empty"),
        ("RETURN 'open", "string at column 8"),
        ("RETURN 1\n/* open", "comment at line 2, column 1"),
        ("RETURN “curly”", "'“' at column 8"),
        ("RETURN $who", "no value"),
        ("RETURN nextval('s')", "not a keyword or function"),
        ("RETURN `setseed`(1)", "not a keyword or function"),
        ("RETURN " + "(" * 99, "too deeply"),
    ],
)
def test_a_mistake_is_named(query, cause):
    with pytest.raises(GitmemError, match=cause):
        statement_of(query, {})


def test_layout_as_people_save_it_makes_no_difference():
    clean = statement_of("MATCH (m) RETURN m.id", {})
    saved = statement_of("\ufeff// all\r\nMATCH (m)\r\n\tRETURN m.id ;\r\n", {})
    assert (saved.text.strip(), saved.columns) == (clean.text, ["m.id"])
