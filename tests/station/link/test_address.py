"""Which of a desk's addresses goes into the QR code and the join code."""

from ipaddress import IPv4Interface
from itertools import permutations

import ifaddr
import pytest

from station.desk.web.site import Site
from station.link import address


def plug_in(monkeypatch, adapters):
    listed = []
    for name, interface in (adapter.rsplit(" ", 1) for adapter in adapters):
        ip, prefix = interface.split("/")
        listed.append(ifaddr.Adapter(name, name, [ifaddr.IP(ip, int(prefix), name)]))
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)


@pytest.mark.parametrize("wifi", ["192.168.178.23/24", "172.20.10.2/28", "10.1.2.3/16"])
@pytest.mark.parametrize(
    "other",
    [
        "Ethernet 2 100.96.198.122/32",
        "Ethernet 2 192.168.56.1/24",
        "Ethernet 2 172.22.176.1/20",
        "eth0 169.254.3.4/16",
        "tun0 192.168.255.6/24",
        "WireGuard Tunnel 10.8.0.2/24",
    ],
)
def test_the_local_network_comes_before_tunnels_and_virtual_adapters(monkeypatch, wifi, other):
    for adapters in permutations(["lo 127.0.0.1/8", f"wlan0 {wifi}", other]):
        plug_in(monkeypatch, adapters)
        code = address.join_code(address.reachable_at(address.EVERYWHERE), "12345")
        assert address.desk_for(code, 8012, [IPv4Interface(wifi)]) == f"http://{wifi.split('/')[0]}:8012"


def test_the_other_networks_have_their_codes_too(hall, monkeypatch):
    plug_in(monkeypatch, ["wlan0 10.42.0.1/24", "eth0 192.168.1.20/24"])
    site = Site(hall.desk, address.EVERYWHERE, 8012)
    assert (site.url, site.other_ways) == (
        "http://192.168.1.20:8012/",
        [("http://10.42.0.1:8012/", f"00001 {hall.desk.access.code}")],
    )
