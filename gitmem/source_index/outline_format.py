"""An outline as the cache keeps it, so that linking need not parse an unchanged file."""

import marshal
import zlib

from gitmem.index.database import Damaged
from gitmem.source_index.syntax.outline import Binding, Definition, NameUse, Outline
from gitmem.vcs.blobs import blob_id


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
    tables += [list(map(NameUse._make, one)) for one in uses]
    return Outline._make([package, *tables, error_line])


def interface_of(outline: Outline) -> str:
    """A digest of all in a file that could alter what a name means in another file."""
    definitions = [
        one._replace(start=0, end=0, comment_start=0, offset=0) for one in outline.definitions
    ]
    # A field may be set from a parameter or local variable, so those of its scope count too.
    scopes = {one.scope for one in outline.bindings if not one.within}
    bindings = [one[:3] for one in outline.bindings if one.scope in scopes]
    uses = [one[:2] for one in (*outline.bases, *outline.imports)]
    return blob_id(ascii((outline.package, definitions, bindings, uses)).encode())
