"""An outline as the cache keeps it, so that linking needs to parse no unchanged file."""

import marshal
import zlib

from gitmem.index.database import Damaged
from gitmem.indexed.syntax.outline import Binding, Definition, Outline, Use
from gitmem.vcs.files import blob_id


def packed(outline: Outline) -> bytes:
    plain = [[tuple(row) for row in table] for table in outline[1:-1]]
    return zlib.compress(marshal.dumps((outline.package, plain, outline.error_line)), 1)


def unpacked(data: bytes) -> Outline:
    try:
        package, plain, error_line = marshal.loads(zlib.decompress(data))
    except (zlib.error, ValueError, TypeError) as error:
        raise Damaged(f"an outline cannot be read: {error}") from None
    definitions, bindings, *uses = plain
    tables = [list(map(Definition._make, definitions)), list(map(Binding._make, bindings))]
    return Outline._make(
        [package, *tables, *(list(map(Use._make, one)) for one in uses), error_line]
    )


def interface_of(outline: Outline) -> str:
    """Changes with whatever could alter what a name means in another file."""
    definitions = [
        one._replace(start=0, end=0, comment_start=0, offset=0) for one in outline.definitions
    ]
    # A field's value may be that of a parameter or a local variable.
    scopes = {one.scope for one in outline.bindings if not one.within}
    bindings = [one[:3] for one in outline.bindings if one.scope in scopes]
    uses = [one[:2] for one in (*outline.bases, *outline.imports)]
    return blob_id(ascii((outline.package, definitions, bindings, uses)).encode())
