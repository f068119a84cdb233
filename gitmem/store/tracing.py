"""The methods that record and show what agents did."""

from gitmem.store.base import Base


class Tracing(Base):
    pass
