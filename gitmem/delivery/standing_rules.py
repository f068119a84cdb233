"""Notices a prompt that states a rule for later sessions too. It must be rare, or it is noise."""

import re

OFFER = "If the user just stated a rule that should outlast this session, `remember` can keep it."

# A rule stands in the person's own words, at one end of a long prompt, and not in what is pasted.
_END_CHARACTERS = 600
_PASTED = r"(?ms)```.*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]*\"|^\s*(?:>|#|//|\|)[^\n]*"
_LIST_ITEM = r"(?m)^[ \t]*(?:[-+*]|\d+[.)]) "
_SENTENCE = r"(?:[^.!?\n]|[.!?](?=\w))+\??"
_REQUEST = r"\b(?:can|could|would|will) you\b"
_CLAUSE = (
    r"(?:^ *|[;:,] | [-–—] | and )(?:(?:and|also|but|ok|okay|oh|no|so|btw|please|pls|just"
    r"|(?:can|could|would|will) you|make sure (?:to|you)|be sure to|i (?:want|need) you to"
    r"|(?:you|we) (?:should|must)),? )*"
)
_ORDER = r"(?:please|always|never|don'?t|do not|use|make sure|run|ask|check|keep|just|let'?s)\b"
# What follows `always` or `never` in a report, and not in a rule.
_REPORTED = (
    r"(?:\w+(?:[^e]ed|[a-z]{2}ing|[^s]s)|the|an?|been|seen|had|got|get|have|true|false|mind"
    r"|thought|knew|said|heard|saw|did|ran|null|empty|on|in|at|with|so|end)\b"
)
# For each way to state a rule, some words of which it needs one. Most prompts have none, and then
# no pattern is compiled.
_WAYS = {
    ("now on", "here on", "forward", "forth", "future", "rule"): (
        r"\b(?:from (?:now|here) on|henceforth|going forward|as a (?:general )?rule|rule of thumb"
        r"|for future (?:reference|sessions)|note for the future)\b"
        rf"|{_CLAUSE}(?:moving forward,|(?:new|house|general) rule:)"
        rf"|{_CLAUSE}(?:in|for) (?:the )?future,? {_ORDER}"
        rf"|{_CLAUSE}{_ORDER}(?:(?! so ).)* in (?:the )?future$"
    ),
    ("remember", "forget", "in mind", "memor", "claude.md", "agents.md", "gemini.md"): (
        rf"{_CLAUSE}(?:remember(?: that| this| to| not| also| for|[:,]| we| i| you|$)(?!\w)"
        r"|(?:(?:don'?t|do not|never) forget|(?:keep|bear) in mind)(?: that| we|[:,])"
        r"|memori[sz]e (?:this|that)|(?:add|save|put|write|commit) (?:this|that|it) (?:to|in|into)"
        r" (?:your |the )?(?:memory|(?:claude|agents|gemini)\.md))"
        r"|\bso (?:that )?you(?:'ll)? remember"
    ),
    ("always", "ever"): (
        rf"{_CLAUSE}(?:we |you )?(?:always|never|(?:don'?t|do not) ever)(?: ever)? "
        rf"(?!{_REPORTED})\S|, ever$"
    ),
    ("time", "whenever"): (
        rf"{_CLAUSE}(?:(?:every|each|any) ?time|whenever) you\b(?!.*\bit \w+s\b)"
        rf"|{_CLAUSE}(?:for )?next time,? (?:you\b|{_ORDER})"
    ),
    ("stop ", "again", "told you", "telling you", "many times"): (
        rf"{_CLAUSE}(?:stop (?!(?:work|runn|wait|look|try))\w+ing\b"
        r"|(?:don'?t|do not) (?!run)\w.* again$)"
        r"|\bi(?:'ve| have)? (?:already )?told you (?:before|already|not to|to never|to always)\b"
        r"|\bi keep telling you\b"
    ),
    ("in this ", "convention", "i prefer", "my preference"): (
        rf"{_CLAUSE}(?:in this (?:repo|repository|project|codebase|team),? (?:we|{_ORDER})\b"
        r"|(?:our|the team'?s?) convention is|my preference is"
        r"|i prefer (?!(?:the|this|that|option|it|your|\d))\S.* (?:over|to|instead of) )"
    ),
}
# "From now on" and "remember that" in other languages.
_PHRASES = (
    *("ab jetzt", "ab sofort", "von nun an", "merk dir", "merke dir"),
    *("partir de maintenant", "désormais", "dorénavant", "souviens-toi", "retiens que"),
    *("partir de ahora", "de ahora en adelante", "recuerda que"),
    *("partir de agora", "de agora em diante", "daqui pra frente", "lembre-se"),
    *("d'ora in poi", "da ora in poi", "ricorda che", "ricordati", "vanaf nu", "voortaan"),
    *("od teraz", "zapamiętaj", "отныне", "впредь", "запомни", "bundan sonra"),
    *("从现在开始", "从现在起", "以后都", "以后不要", "以后请", "今后", "请记住"),
    *("今後は", "これからは", "覚えておいて", "앞으로는", "기억해"),
)


def states_a_rule(prompt: str) -> bool:
    text = prompt.lower().replace("’", "'")
    ways = [way for cues, way in _WAYS.items() if any(cue in text for cue in cues)]
    ways += [re.escape(phrase) for phrase in _PHRASES if phrase in text]
    return bool(ways) and any(re.search(way, one) for one in _statements(text) for way in ways)


def _statements(prompt: str) -> list[str]:
    """The person's own sentences, less the questions that ask for nothing to be done."""
    text = re.sub(_PASTED, "…", prompt).strip()
    if len(prompt) > 2 * _END_CHARACTERS:  # Its lists are a plan's or a review's.
        text = re.sub(f"{_LIST_ITEM}.*", "…", text)
    if len(text) > 2 * _END_CHARACTERS:
        text = f"{text[:_END_CHARACTERS]}…{text[-_END_CHARACTERS:]}"
    sentences = re.findall(_SENTENCE, re.sub(_LIST_ITEM, "", text))
    return [
        one.rstrip("? ") for one in sentences if not one.endswith("?") or re.search(_REQUEST, one)
    ]
