"""Answers the requests of a top level that runs on the host, before the tasks do. Only builtin data travels."""

import time

from .. import _core
from .._grants import Grants, Unusual, failure
from .._images import Limits
from .events import REASON
from .services import Services


def answer_top_level(reason: int | None, request: object, grants: Grants, limits: Limits) -> object:
    """The reason is None if the request could not be read."""
    if reason == REASON["Sleep"] and type(request) is int:
        time.sleep(max(0.0, min((request - time.monotonic_ns()) / 1e9, limits.seconds_left())))
        return None
    if reason == REASON["Call"]:
        answer = Services(grants).answer_all([[request]], limits)[0]
        if (error := Unusual.error_in(answer)) is not None:
            return failure(error, plainly=True)
        if not _core.foreign_places([answer]):
            return answer
    return failure(
        TypeError("a top level that runs before the tasks and a host function can exchange only builtin data")
    )
