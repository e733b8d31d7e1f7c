"""The addresses at which a hall's phones may reach this machine, and their QR code."""

import re
from dataclasses import dataclass
from enum import IntEnum
from ipaddress import IPv4Address, IPv4Network
from urllib.parse import urlsplit

import ifaddr
import segno

from core.errors import InputError

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
_VPN = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|gpd|cscotun)|vpn|tailscale|wireguard|zerotier|anyconnect"
    r"|wintun|pangp|forti|nordlynx|juniper",
    re.IGNORECASE,
)
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vbox|lx[cd]|cni|podman|bridge)|virtual|vmware|hyper-v|wsl",
    re.IGNORECASE,
)
_CARRIER_RANGE = IPv4Network("100.64.0.0/10")  # mostly taken by mesh VPNs


class Reach(IntEnum):
    """From the likeliest to reach a phone to the least likely."""

    NETWORK, UNUSUAL, VIRTUAL, VPN, LINK_LOCAL, THIS_COMPUTER = range(6)


_REMARKS = {
    Reach.VIRTUAL: "virtual",
    Reach.VPN: "VPN",
    Reach.LINK_LOCAL: "no network",
    Reach.THIS_COMPUTER: "this computer only",
}


@dataclass(frozen=True)
class Address:
    ip: str
    adapter: str

    @property
    def reach(self) -> Reach:
        ip = IPv4Address(self.ip)
        if ip.is_loopback:
            return Reach.THIS_COMPUTER
        if ip.is_link_local:
            return Reach.LINK_LOCAL
        if _VPN.search(self.adapter):
            return Reach.VPN
        if _VIRTUAL.search(self.adapter):
            return Reach.VIRTUAL
        return Reach.UNUSUAL if ip in _CARRIER_RANGE else Reach.NETWORK

    @property
    def label(self) -> str:
        remark = f", {_REMARKS[self.reach]}" if self.reach in _REMARKS else ""
        return f"{self.ip} ({self.adapter}{remark})"


def machine_addresses() -> list[Address]:
    """The best first. Only IPv4 ones, as nobody types the others off a projector."""
    found = [
        Address(ip.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    return sorted(found or [Address(LOOPBACK, "loopback")], key=lambda address: address.reach)


def web_root(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def checked_web_address(text: str) -> str:
    """Without a fragment, and ending in a slash. The text may hold a key, so it is never quoted."""
    address = text.strip().partition("#")[0]
    try:
        parts = urlsplit(address)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or not re.fullmatch(r"[!-~]+", address) or "?" in address:
        raise InputError("This is not a web address such as https://example.org/class/.")
    return address.rstrip("/") + "/"


def qr_modules(text: str) -> list[list[bool]]:
    """Rows of dark modules, with the white border that a scanner needs."""
    code = segno.make_qr(text, error="m")
    return [[bool(dark) for dark in row] for row in code.matrix_iter(border=4)]
