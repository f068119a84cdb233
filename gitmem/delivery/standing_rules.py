"""Notices a prompt that states a rule for later sessions too. It must be rare, or it is noise."""

import re

OFFER = "If the user just stated a rule that should outlast this session, `remember` can keep it."

# A rule stands in the person's own words, at one end of a long prompt, and not in what is pasted.
_END_CHARACTERS = 600
_CUES = (
    *("now on", "here on", "forward", "forth", "future"),
    *("remember", "forget", "mind", "always", "never"),
)
_PASTED = r"(?ms)```.*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]*\"|^\s*(?:>|#|//|\||[-+*] |\d+\. )[^\n]*"
_SENTENCE = r"(?:^|[.!;:,] |\n| - )(?:(?:and|also|but|ok|okay|oh|no|so|please|pls|just),? )*"
_RULE = (
    r"\b(?:from now on|from here on|henceforth|going forward|for future (?:reference|sessions))\b"
    rf"|{_SENTENCE}(?:"
    r"in (?:the )?future,? (?:please|always|never|don'?t|do not|use|make sure|run|ask)\b"
    r"|(?:(?:can|could) you (?:please )?)?remember(?: that| this| to|[:,]| we| i)(?!\w)"
    r"|(?:don'?t|do not|never) forget(?: that|:)|keep in mind(?: that|[:,])"
    r"|(?:you (?:should|must) |we (?:should |must )?)?(?:always|never(?! ?mind))(?: ever)? "
    r"(?!\w+(?:ed|ing)\b|(?:the|a|an|been|seen|had|got|was|have|get|true|false)\b)\w+ "
    r")"
)


def states_a_rule(prompt: str) -> bool:
    text = prompt.lower().replace("’", "'")
    if not any(cue in text for cue in _CUES):
        return False
    text = re.sub(_PASTED, "…", text).strip()
    if len(text) > 2 * _END_CHARACTERS:
        text = f"{text[:_END_CHARACTERS]}…{text[-_END_CHARACTERS:]}"
    return re.search(_RULE, text) is not None
