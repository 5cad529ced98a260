"""Lets the top levels that run on the host, before the tasks do, use what the caller has granted."""

import functools

from pysnek._base.limits import Limits
from pysnek._image.sessions import HostAccess
from pysnek._runtime.host.grants import NO_GRANTS, Grants


def _call_host(grants: Grants, request: object, limits: Limits) -> object:
    from pysnek._runtime.host.services import Services

    return Services(grants).answer_all([[request]], limits)[0]


def host_access(grants: Grants) -> HostAccess | None:
    if grants == NO_GRANTS:
        return None
    return HostAccess(grants.description(), grants.libraries(), functools.partial(_call_host, grants))
