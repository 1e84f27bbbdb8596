"""The Invite page, its addresses, and who it shows as present."""

import asyncio
import os
from datetime import timedelta
from unittest.mock import patch

import httpx
import ifaddr
import pytest
from django.core.handlers.asgi import ASGIHandler
from django.urls import reverse
from django.utils import timezone

from campaign.access import presence
from campaign.hosting import lan
from campaign.models import Campaign, OpenStream
from campaign.seats import services
from campaign.seats import views as seats
from campaign.sheets.services import set_archived
from tests.rolls.commands.box import run
from tests.seated import Phone, amend, seat_of
from tests.tables import by_gm, named

pytestmark = pytest.mark.django_db
WIFI, VIRTUAL_BOX = "Intel(R) Wi-Fi 6 AX201 160MHz", "VirtualBox Host-Only Ethernet Adapter"


@pytest.fixture
def adapters(monkeypatch):
    """The server runs with --lan on a machine that has these adapters, by name."""
    present = {}
    monkeypatch.setitem(os.environ, lan.SWITCH, "1")
    monkeypatch.setattr(
        ifaddr,
        "get_adapters",
        lambda: [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in present.items()],
    )
    return present


@pytest.fixture
def invite(d10, gm_client):
    def page(**choice):
        send = gm_client.post if choice else gm_client.get
        return send(reverse("invite", args=[d10.key]), choice, headers={"Host": "127.0.0.1"}, follow=True).text

    return page


@pytest.mark.parametrize("real", [WIFI, "Realtek PCIe GbE Family Controller", "en0"])
def test_a_real_network_comes_before_virtual_ones(adapters, real):
    virtual = [VIRTUAL_BOX, "Hyper-V Virtual Ethernet Adapter", "TAP-Windows Adapter V9", "NordLynx Tunnel", "utun3"]
    virtual += ["Cisco AnyConnect Secure Mobility Client", "PANGP Virtual Ethernet Adapter", "wg0", "docker0"]
    adapters.update({name: f"192.168.{number}.2" for number, name in enumerate(virtual)})
    adapters.update({"lo": "127.0.0.1", "eth9": "169.254.3.4", real: "10.0.0.23"})
    assert list(lan.addresses().values()) == [real, *virtual]


def test_the_gm_chooses_among_the_addresses_of_the_moment(d10, gm_client, adapters, invite):
    assert "only on this computer" in invite()
    adapters[WIFI] = "192.168.1.20"
    assert "http://192.168.1.20:80/join/" in invite()
    assert "data-addresses" not in invite()
    adapters.update({WIFI: "10.0.0.23", VIRTUAL_BOX: "192.168.56.1"})
    assert "http://10.0.0.23:80/join/" in invite()
    assert "http://192.168.56.1:80/join/" in invite(address="192.168.56.1")
    stream = gm_client.get(reverse("invite_stream", args=[d10.key]), headers={"Host": "127.0.0.1"})
    assert "http://192.168.56.1:80/join/" in stream.text
    del adapters[VIRTUAL_BOX]
    stale = invite(address="192.168.56.1")
    assert "no longer has that address" in stale
    assert "http://10.0.0.23:80/join/" in stale


def test_a_new_address_is_served_but_no_other_host(adapters, settings):
    settings.ALLOWED_HOSTS = ["127.0.0.1"]

    async def status(host):
        # No socket is opened: the transport calls the application, and names the URL's host as the server's own.
        transport = httpx.ASGITransport(lan.accepting_own_addresses(ASGIHandler()))
        async with httpx.AsyncClient(transport=transport, base_url="http://10.0.0.23:8000") as client:
            return (await client.get("/nowhere/", headers={"Host": host})).status_code

    assert [asyncio.run(status(host)) for host in ("10.0.0.23:8000", "10.0.0.24", "example.org")] == [404, 400, 400]


@pytest.mark.both_databases
def test_only_the_cards_that_changed_are_drawn_again(d10, invite, django_assert_max_num_queries):
    first = invite()
    with patch.object(seats, "qr_code", wraps=seats.qr_code) as drawn:
        run(d10, "bob -1")
        with django_assert_max_num_queries(3):
            seats._cards(d10, "http://127.0.0.1")
        assert drawn.call_count == 0
        services.renew(bob := seat_of(d10, "Bob"))
        assert bob.secret in invite()
        assert bob.secret not in first
        amend(named(d10, "Bob"), name="Robert")
        assert 'data-seat="Robert"' in invite()
        (stream := Phone(d10, "Robert").subscribe()).on_open()
        assert invite().count("●") == 1
        stream.on_close()
        set_archived(by_gm(d10), bob.character.key, True)
        assert bob.secret not in invite()
        assert drawn.call_count == 3


def test_a_seated_browser_is_not_asked_to_join_again(d10):
    bob = Phone(d10, "Bob")
    page = bob.client.get(bob.seat.invite_path).text
    assert ("Open my page" in page, "Join the table" in page) == (True, False)
    assert "Join the table" in bob.client.get(seat_of(d10, "Maëlle").invite_path).text
    services.renew(bob.seat)
    assert "Join the table" in bob.client.get(bob.seat.invite_path).text


@pytest.mark.parametrize("gm_wakes_first", [True, False])
def test_players_are_present_again_after_the_laptop_has_slept(d10, monkeypatch, gm_wakes_first):
    monkeypatch.setattr(presence.Presence, "_held", {})
    bob, renewed = Phone(d10, "Bob"), Phone(d10, "Maëlle")
    streams = [phone.subscribe(page="one") for phone in (bob, bob, renewed)]
    for stream in streams:
        stream.on_open()
    services.renew(renewed.seat)
    morning = timezone.now() + timedelta(hours=8)
    monkeypatch.setattr(timezone, "now", lambda: morning)
    if gm_wakes_first:
        presence.forget_lapsed(d10)
    assert presence.connected(d10) == []
    revision = Campaign.objects.get(pk=d10.pk).table_revision

    monkeypatch.setattr(presence.Presence, "_renewed_at", float("-inf"))
    streams[0].on_heartbeat()
    assert presence.connected(d10) == [bob.seat]
    assert Campaign.objects.get(pk=d10.pk).table_revision > revision, "Open pages must be told."

    streams[1].on_close()
    monkeypatch.setattr(presence.Presence, "_renewed_at", float("-inf"))
    streams[0].on_heartbeat()
    assert not OpenStream.objects.exists(), "The stream that was replaced must not come back."
