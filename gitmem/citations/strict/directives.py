"""Which comments a compiler, a bundler or a generator may act on.

They are known by their shape, as new tools keep coming. Those that only quieten a linter, a
formatter or a coverage report leave the program as it is.
"""

import re

# The tags that only documents show. Compilers act on the likes of `@deprecated` and `@type`.
_PROSE_TAGS = """param|arg|tparam|returns?|retval|throws|exception|yields|see|link|code|example
    |author|since|version|brief|details|note|remarks|todo|description|apiNote|implNote|implSpec"""
_QUIETENS = r"""(?:noqa|nosec|nolint|lint:|type:\s*ignore|pragma:\s*no|(?:pylint|pyright|ruff|flake8
    |mypy|fmt|isort|tslint|yamllint|ty):|eslint|prettier-|stylelint-|NOLINT|NOSONAR|NOQA|LCOV_
    |FALLS?[ -]?THR|NOTREACHED)"""
_LABELS = """(?i:todo|fixme|note|nb|xxx|hack|bug|warning|important|caution|safety|see|example
    |ref|https?|default|else|try|finally)\\b"""
_END = r"\s*(?:\*/)?$"
_DIRECTIVE = re.compile(
    rf"""\s*(?:\#!|/\*!|\#:schema|//(?:line|export|extern|sys\w*)\s|/\*line\s
    |(?:.*[\s*/\#])?@(?!(?:{_PROSE_TAGS})\b)[A-Za-z_]           # @jsx, @ts-nocheck
    |.*(?:\{{%|<%|\{{\{{-?\ *(?:if|else|end|range|with)\b)      # Templates know no comments.
    |.*coding[:=]
    |(?:/[/*]++|\*++|\#++|--)?\s*+(?!{_QUIETENS}|{_LABELS})(?:
        \#(?:[A-Za-z_]|\ source)                # #__PURE__, # sourceMappingURL
        |\+[a-z]                                # +build
        |<(?:reference|amd-)
        |[a-z][\w-]*:[a-z]                      # go:build
        |[a-z]+(?:[-_][a-z]|[A-Z])[\w-]*+\s?:   # webpackChunkName: "a"
        |[a-z]+(?:\ [a-z]+)?:(?:\ [\w.=-]*\w|(?:\ [\d-]+)+){_END}   # autoprefixer grid: on
        |[A-Z][a-z]+(?:-[A-Z][a-z]+)+:          # Required-Start: $network
        |[A-Z][A-Z_-]{{2,}}(?::|{_END})         # RUN: cc %s, IFDEBUG
        |(?<=//)[A-Z]{{3,}}\s                   # //DEPS
        |=\ [a-z]|==\w+==|~\^*\s|@\ \w          # //= require, ==UserScript==, //~ ERROR, #@ load
        |\$\ -|%[%a-z]                          # #$ -cwd, # %%
        |(?<=\*)(?::|-\{{|\[)|\[\[\[            # /*: number */, /*[clinic input], [[[cog
        |\{{\ ?(?:"|dg-)|\[[a-z][^\],]*\]{_END} # {{"$imagepolicy": "a"}}, [linux]
        |(?:import|want)\ ["`]                  # package a // import "b"
        |(?<=/\*\ )(?i:graphql|html|css|sql|glsl)\ \*/
        |MAGIC\s|COMMAND\ -|BEGIN\ INIT|Provides:|purgecss\s|x-release-|(?<=///)usr/bin/
        |(?:type|pragma|cython|distutils|pythran|swagger|renovate):
        |(?:syntax|escape|language)=
        |-\*-|Code\ generated\ .*DO\ NOT\ EDIT
    ))""",
    re.VERBOSE | re.ASCII,
)


def is_directive(comment_line: str) -> bool:
    return _DIRECTIVE.match(comment_line) is not None
