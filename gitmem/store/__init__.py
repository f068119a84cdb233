"""The facade that every front end calls. Each method gathers its arguments and hands them on.

Modules are imported by the methods that need them, so that a read never loads the write path.
"""

from gitmem.store.citations import CitationMethods
from gitmem.store.delivery import DeliveryMethods
from gitmem.store.exchange import ExchangeMethods
from gitmem.store.graph import GraphMethods
from gitmem.store.learning import LearningMethods
from gitmem.store.reads import ReadMethods
from gitmem.store.sessions import SessionMethods
from gitmem.store.sharing import SharingMethods
from gitmem.store.source_index import SourceIndexMethods
from gitmem.store.trust import TrustMethods
from gitmem.store.writes import WriteMethods


class Store(
    ReadMethods,
    WriteMethods,
    CitationMethods,
    SourceIndexMethods,
    DeliveryMethods,
    TrustMethods,
    SessionMethods,
    SharingMethods,
    LearningMethods,
    ExchangeMethods,
    GraphMethods,
):
    """A folder of memories in git. Get one from `Store.open` or `Store.init`.

    It holds nothing open, every read sees the files as they are now, and threads may share it.
    """
