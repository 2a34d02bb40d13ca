"""The socket that the pages are served on."""

import errno
import logging
import socket
import sys

from tenzi_pi.config.schema import ScoreboardConfig
from tenzi_pi.errors import BoxError

log = logging.getLogger(__name__)

_SEND_BUFFER_BYTES = 64 * 1024  # any more only makes a slow browser lag further behind
_IP_FREEBIND = 15  # Linux's


def listen(where: ScoreboardConfig, port_advice: str) -> socket.socket:
    """Open the listening socket, or raise a BoxError that says why not and what to change."""
    try:
        listener = _bind(where.host, where.port)
    except (OSError, TypeError) as error:  # a name that cannot be encoded is a TypeError
        code = getattr(error, "errno", None)
        if code in (errno.EADDRINUSE, errno.EACCES):
            why = "is in use" if code == errno.EADDRINUSE else "is not open to this user"
            raise BoxError(f"port {where.port} {why}; {port_advice}") from error
        raise BoxError(
            f"cannot listen on {where.host!r} ({error}); "
            'scoreboard.host must be an address of this machine, or "0.0.0.0" for all of them'
        ) from error
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
    return listener


def _bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except OSError as error:
        if error.errno != errno.EADDRNOTAVAIL or sys.platform != "linux":
            raise
    # The box does not wait for the network, so its address may be still to come.
    log.warning("%s is not yet an address of this machine; the scoreboard waits for it", host)
    listener = socket.socket(family)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.setsockopt(socket.IPPROTO_IP, _IP_FREEBIND, 1)
        listener.bind((host, port))
        listener.listen()
    except OSError:
        listener.close()
        raise
    return listener
