"""The methods that recall, fade and tidy."""

from gitmem.store.base import Base


class Recalling(Base):
    pass
