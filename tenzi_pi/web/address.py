"""Where a phone finds a server of the box's, which changes with the network."""

from ipaddress import ip_address

from tenzi_pi.runtime import network

ADDRESS_CHECK_S = 5


def whereabouts(host: str, port: int) -> tuple[str, tuple[str, str] | None]:
    """Return a listener's address, and the name and password of the box's Wi-Fi if that is up."""
    if not ip_address(host).is_unspecified:
        return f"[{host}]:{port}" if ":" in host else f"{host}:{port}", None
    if own := network.hotspot():
        return f"{own.address}:{port}", (own.name, own.password)
    return f"{network.own_address()}:{port}", None
