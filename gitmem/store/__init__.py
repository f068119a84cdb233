"""The facade that every front end calls. Each method gathers its arguments and hands them on.

Modules are imported by the methods that need them, so that a read never loads the write path.
"""

from gitmem.store.citing import Citing
from gitmem.store.exchanging import Exchanging
from gitmem.store.graphing import Graphing
from gitmem.store.indexing import Indexing
from gitmem.store.reading import Reading
from gitmem.store.recalling import Recalling
from gitmem.store.sharing import Sharing
from gitmem.store.tracing import Tracing
from gitmem.store.trusting import Trusting
from gitmem.store.writing import Writing


class Store(
    Reading, Writing, Citing, Indexing, Recalling, Trusting, Tracing, Sharing, Exchanging, Graphing
):
    """A folder of memories in git. Get one from `Store.open` or `Store.init`.

    It holds nothing open, every read sees the files as they are now, and threads may share it.
    """
