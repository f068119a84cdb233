"""The keywords and functions that a query may use. Any other word is quoted as a name."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.upper().split())


OPENINGS = _words("match optional unwind with return")

KEYWORDS = OPENINGS | _words("""
    where union all distinct as order by asc ascending desc descending skip limit
    and or xor not in is null true false starts ends contains case when then else end
    exists count any none single shortest trail acyclic
    string bool boolean int int8 int16 int32 int64 float double date timestamp interval
""")

FUNCTIONS = _words("""
    avg collect count histogram max min percentilecont percentiledisc sum
    id keys label labels length nodes rels relationships properties start_node end_node
    is_acyclic is_trail cast coalesce ifnull nullif typeof greatest least count_if
    abs acos asin atan atan2 cbrt ceil ceiling cos cot degrees floor ln log log10 log2 pi pow
    radians random round sign sin sqrt tan
    concat concat_ws contains ends_with initcap lcase left levenshtein lower lpad ltrim md5 prefix
    regexp_extract regexp_extract_all regexp_full_match regexp_matches regexp_replace
    regexp_split_to_array repeat replace reverse right rpad rtrim sha256 size split_part
    starts_with string string_split string_to_array substr substring suffix tolower toupper trim
    ucase upper to_bool to_double to_int64 to_string
    list_any_value list_append list_concat list_contains list_distinct list_element list_extract
    list_filter list_has_all list_has_any list_max list_min list_position list_prepend
    list_product list_reduce list_reverse list_reverse_sort list_slice list_sort list_sum
    list_to_string list_transform list_unique range
    cardinality map map_extract map_keys map_values struct_extract struct_pack
    current_date current_timestamp date date_part date_trunc dayname duration epoch_ms interval
    last_day make_date monthname timestamp to_date to_days to_epoch_ms to_hours to_minutes
    to_months to_seconds to_years
""")

SYNONYMS = {
    "TYPE": "LABEL",
    "TOSTRING": "TO_STRING",
    "TOINTEGER": "TO_INT64",
    "TOFLOAT": "TO_DOUBLE",
    "TOBOOLEAN": "TO_BOOL",
    "STARTNODE": "START_NODE",
    "ENDNODE": "END_NODE",
    "SPLIT": "STRING_SPLIT",
    "DATETIME": "TIMESTAMP",
}
"""Maps openCypher's function names to the engine's, where they differ."""

# Safety does not rest on this table. It only lets a refusal say why.
REFUSED = {
    **dict.fromkeys(
        _words("create merge set delete detach remove foreach drop alter"), "change the graph"
    ),
    **dict.fromkeys(_words("load copy export import"), "reach files or extensions"),
    **dict.fromkeys(_words("attach use install uninstall"), "reach other databases or extensions"),
    "CALL": "run a procedure",
}
