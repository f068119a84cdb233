"""The methods that sync, back up and snapshot."""

from gitmem.store.base import Base


class Sharing(Base):
    pass
