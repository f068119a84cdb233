"""Which comments a compiler, a bundler or a generator may act on.

They are known by their shape, as new tools keep coming. Those that only quieten a linter, a
formatter or a coverage report leave the program as it is.
"""

import re

_DOC_TAGS = """param|arg|tparam|returns?|retval|throws|exception|yields|see|link|code|example|author
    |since|version|api|public|private|protected|brief|details|note|remarks|todo|deprecated|type
    |typedef|template|property|name|class|method|function|description|apiNote|implNote|implSpec"""
_QUIETENS = r"""(?:noqa|nosec|nolint|lint:|type:\s*ignore|pragma:\s*no|(?:pylint|pyright|ruff|flake8
    |mypy|fmt|isort|tslint|yamllint|ty):|eslint|prettier-|stylelint-)"""
_DIRECTIVE = re.compile(
    rf"""\s*(?:\#!|/\*!|\#:schema|//(?:line|export|extern|sys\w*)\s|/\*line\s
    |(?:/[/*]++|\*++|\#++|--)?\s*+(?!{_QUIETENS})(?:
        @(?!(?:{_DOC_TAGS})\b)[A-Za-z_]         # @jsx, @ts-nocheck
        |\#(?:[A-Za-z_]|\ source)               # #__PURE__, # sourceMappingURL
        |\+[a-z]                                # +build
        |<(?:reference|amd-)
        |[a-z][\w-]*:[a-z]                      # go:build
        |[a-z]+(?:[-_][a-z]|[A-Z])[\w-]*+\s?:   # webpackChunkName: "a"
        |(?:type|pragma|cython|distutils|pythran|swagger|renovate):
        |(?:syntax|escape|language)=
        |-\*-|.*coding[:=]|Code\ generated\ .*DO\ NOT\ EDIT
    ))""",
    re.VERBOSE | re.ASCII,
)


def is_directive(comment_line: str) -> bool:
    return _DIRECTIVE.match(comment_line) is not None
