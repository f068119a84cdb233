"""The command line's filters, as query parameters."""

from typing import Annotated, TypeAlias

from fastapi import Depends, Query
from pydantic import StringConstraints

from gitmem.index.filters import Filters

_Pair: TypeAlias = Annotated[str, StringConstraints(pattern="^[^=]+=")]


async def _filters(
    type: Annotated[list[str] | None, Query(description="Of any of these types.")] = None,
    tag: Annotated[list[str] | None, Query(description="With all of these tags.")] = None,
    tier: str | None = None,
    trust: str | None = None,
    scope: Annotated[str | None, Query(description="This scope, its project or global.")] = None,
    where: Annotated[list[_Pair] | None, Query(description="KEY=VALUE in the header.")] = None,
    since: str | None = None,
    until: str | None = None,
    inactive: Annotated[bool, Query(description="Include inactive memories.")] = False,
    as_of: Annotated[str | None, Query(description="A date or a commit.")] = None,
) -> Filters:
    return Filters(
        type=type,
        tag=tag,
        tier=tier,
        trust=trust,
        scope=scope,
        where=[pair.partition("=")[::2] for pair in where or ()],
        since=since,
        until=until,
        inactive=inactive,
        as_of=as_of,
    )


TheFilters: TypeAlias = Annotated[Filters, Depends(_filters)]
