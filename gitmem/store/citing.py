"""The methods for cited code."""

from gitmem.store.base import Base


class Citing(Base):
    pass
