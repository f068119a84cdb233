"""The methods for indexed source, and for Cypher."""

from gitmem.store.base import Base


class Indexing(Base):
    pass
