"""The methods that import and export."""

from gitmem.store.base import Base


class Exchanging(Base):
    pass
