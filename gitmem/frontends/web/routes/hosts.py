"""The agents on this machine, and connecting them."""

from pydantic import Field

from gitmem.frontends.agent import connect as connecting
from gitmem.frontends.agent.connect import Connection, HostState
from gitmem.frontends.web.routing import Body, TheStore, routes
from gitmem.reads.pages import Page

router = routes("Agents")


class Wiring(Body):
    user: bool = Field(False, description="Edit the user's settings, not the project's.")
    dry_run: bool = False


@router.get("/hosts")
def hosts(store: TheStore) -> Page[HostState]:
    """Every host: whether it is detected, configured, and seen working."""
    return connecting.hosts(store)


@router.post("/hosts/{host}/connect")
def connect(store: TheStore, host: str, request: Wiring) -> Connection:
    """Add gitmem to a host's settings. This trusts the store."""
    return connecting.connect(host, store, **request.model_dump())


@router.post("/hosts/{host}/disconnect")
def disconnect(store: TheStore, host: str, request: Wiring) -> Connection:
    """Take gitmem out of a host's settings."""
    return connecting.disconnect(host, store, **request.model_dump())
