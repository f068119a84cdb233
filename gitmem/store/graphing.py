"""The methods for the graph, and for indexed source."""

from gitmem.store.base import Base


class Graphing(Base):
    pass
