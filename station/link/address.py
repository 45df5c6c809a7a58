"""Join codes. The first five digits give the end of the desk's address, so nothing has to search the network."""

import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Interface, IPv4Network
from urllib.parse import urlsplit

from station.errors import StationError
from station.tournament.messages import CODE_DIGITS

ADDRESS_DIGITS = 5
LENGTH = ADDRESS_DIGITS + CODE_DIGITS
SAME_MACHINE = 99999
LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
UNREACHED = "If no page opens, turn the phone's mobile data off, and allow Python through this computer's firewall."
CARRIER_RANGE = IPv4Network("100.64.0.0/10")  # which Tailscale uses
VIRTUAL = re.compile(
    r"^(?:u?tun|tap|wg|zt|ppp|ipsec|docker|br-|veth|virbr|vbox|vmnet|lx[cd]br)"
    r"|vpn|tailscale|wireguard|wintun|zerotier|virtualbox|vmware|hyper-v|anyconnect",
    re.IGNORECASE,
)


def networks() -> list[IPv4Interface]:
    """This machine's addresses, those that a phone or a station is likeliest to reach first."""
    import ifaddr

    found = [
        (IPv4Interface(f"{ip.ip}/{ip.network_prefix}"), adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    return [address for address, _ in sorted(found, key=lambda each: _doubts(*each)) if not address.is_loopback]


def _doubts(address: IPv4Interface, adapter: str) -> tuple[bool, ...]:
    """The gravest first. The default route is no guide: a VPN takes it over, and a hall's network may have none."""
    tunnel = address.network.prefixlen == 32 or address.ip in CARRIER_RANGE or bool(VIRTUAL.search(adapter))
    own_network = int(address.ip) == int(address.network.network_address) + 1  # as that of a virtual machine is
    return tunnel, address.is_link_local, own_network, address.ip.packed[0] != 192


def reachable_at(host: str) -> str:
    """The address to give out for a server that listens on `host`."""
    return next((str(each.ip) for each in networks()), LOOPBACK) if host in (EVERYWHERE, "::") else host


def join_code(host: str, secret: str) -> str:
    """
    >>> join_code("192.168.1.20", "48151")
    '00276 48151'
    """
    try:
        address = IPv4Address(host)
    except ValueError:
        address = IPv4Address(LOOPBACK)
    return f"{SAME_MACHINE if address.is_loopback else int(address) & 0xFFFF:05} {secret}"


def desk_for(code: str, port: int, own: Sequence[IPv4Interface]) -> str:
    """The desk that a code stands for, as seen from a machine with these addresses."""
    digits = "".join(letter for letter in code if letter not in " -")
    if len(digits) != LENGTH or not (digits.isascii() and digits.isdigit()):
        raise StationError(f"a join code has {LENGTH} digits")
    if (end := int(digits[:ADDRESS_DIGITS])) == SAME_MACHINE:
        return f"http://{LOOPBACK}:{port}"
    if not own:
        raise StationError("this station is not on a network; connect it to the desk's")
    for each in own:
        if end <= 0xFFFF and (address := IPv4Address(int(each.ip) & ~0xFFFF | end)) in each.network:
            return f"http://{address}:{port}"
    raise StationError("that code names no desk on this station's network; check it, or give the desk's address")


def desk_at(typed: str, port: int) -> str:
    """An address as people type it: `desk.local`, `192.168.1.20:8080` or a whole URL."""
    try:
        parts = urlsplit(typed.strip() if "//" in typed else f"http://{typed.strip()}")
        if parts.scheme in ("http", "https") and parts.hostname:
            plain = parts.port or parts.scheme == "https"
            return f"{parts.scheme}://{parts.netloc}{'' if plain else f':{port}'}"
    except ValueError:
        pass
    raise StationError(f"{typed!r} is not an address such as 192.168.1.20:{port}")
