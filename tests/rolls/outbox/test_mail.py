import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.urls import reverse

from campaign.hosting import environment
from campaign.seats.services import renew
from rolls.house_rules.services import change_settings
from rolls.models import Contact, Request
from rolls.post.services import remind
from tests.rolls.commands.box import run
from tests.rolls.outbox.stand_ins import deliver
from tests.rolls.play.script import key_of
from tests.seated import Phone
from tests.tables import by_gm


@pytest.fixture
def bob(d10, mailbox):
    phone = Phone(d10, "Bob")
    phone.post("seat_notifications", email="bob@club.example")
    deliver()
    return phone


def reasons(mailbox):
    return [mail["Subject"].rpartition(" · ")[2] for mail in mailbox.mails[1:]]


@pytest.mark.both_databases
def test_a_player_confirms_is_told_once_and_stops(d10, bob, mailbox):
    change_settings(by_gm(d10), {"pace": "post"})
    Client().get(mailbox.link("confirm"))
    deliver(later=True)
    assert [mail["To"] for mail in mailbox.mails] == ["bob@club.example"]

    Client().post(mailbox.link("confirm"))
    for line in ("note Dawn", "bob dex", "!note Hush", "note Noon", "tell jeanne Whisper"):
        deliver(later=True)
        run(d10, line)
    assert reasons(mailbox) == ["The table is waiting on you"]
    for _ in range(3):
        run(d10, "tell bob Whisper")
        deliver()
    assert len(reasons(mailbox)) == 2
    remind(by_gm(d10), key_of(d10, "Bob"))
    deliver()
    assert len(reasons(mailbox)) == 2
    deliver(later=True)
    deliver(later=True)
    assert reasons(mailbox)[1:] == ["Someone has written to you", "The table is waiting on you"]
    bodies = "".join(mail.get_content() for mail in mailbox.mails)
    assert bob.seat.get_absolute_url() in bodies
    assert not [each for each in ("Whisper", "Hush", bob.seat.secret) if each in bodies]

    assert mailbox.link("stop") in mailbox.mails[-1]["List-Unsubscribe"]
    assert "no more mail" in Client(enforce_csrf_checks=True).post(mailbox.link("stop")).text
    run(d10, "tell bob Whisper")
    deliver(later=True)
    assert len(reasons(mailbox)) == 3


def test_confirmations_are_no_flood_and_name_one_address(bob, mailbox):
    first = mailbox.link("confirm")
    for number in range(3):
        bob.post("seat_notifications", email=f"other{number}@club.example")
        deliver()
    assert len(mailbox.mails) == 1
    assert Client().post(first).status_code == 404
    deliver(later=True)
    assert [mail["To"] for mail in mailbox.mails[1:]] == ["other2@club.example"]


def test_a_renewed_link_ends_the_mail(d10, bob, mailbox):
    Client().post(mailbox.link("confirm"))
    renew(bob.seat)
    run(d10, "tell bob Whisper")
    deliver(later=True)
    assert reasons(mailbox) == []
    newcomer = Phone(d10, "Bob")
    assert "bob@" not in newcomer.get("seat_notifications").text
    newcomer.post("seat_notifications", email="new@club.example")
    assert Contact.objects.get().address == "new@club.example"


def test_a_gm_is_told_in_french_despite_a_failing_server(d10, mailbox, gm_client):
    def settings_page():
        return gm_client.get(reverse("settings", args=[d10.key])).text

    change_settings(by_gm(d10), {"pace": "post"})
    gm_client.post(reverse("notifications", args=[d10.key]), {"email": "gm@club.example"}, HTTP_ACCEPT_LANGUAGE="fr")
    mailbox.script = ["451 Not now"] * 3
    for _ in range(3):
        deliver(later=True)
    assert "Messages are not reaching gm" in settings_page()
    deliver(later=True)
    Client().post(mailbox.link("confirm"))
    Phone(d10, "Bob").post("seat_post", reason="I look around", trait_0="wits")
    deliver()
    assert reasons(mailbox) == ["La table vous attend"]

    mailbox.script = ["550 No such user"]
    Contact.objects.update(told=[], revision=-1)
    deliver(later=True)
    deliver(later=True)
    assert "refuses this address" in settings_page()
    assert len(reasons(mailbox)) == 1


def test_a_gm_hears_of_a_private_post_and_its_author_does_not(d10, bob, mailbox, gm_client):
    Client().post(mailbox.link("confirm"))
    gm_client.post(reverse("notifications", args=[d10.key]), {"email": "gm@club.example"})
    deliver()
    Client().post(mailbox.link("confirm"))
    change_settings(by_gm(d10), {"pace": "post"})
    deliver()
    mailbox.mails.clear()
    assert bob.post("seat_post", reason="Whisper", private="on").status_code == 204
    deliver(later=True)
    assert [(mail["To"], "written to you" in mail["Subject"]) for mail in mailbox.mails] == [("gm@club.example", True)]

    bob.post("seat_post", reason="Another", private="on")
    deliver()
    for request in Request.objects.all():
        gm_client.post(reverse("reply_request", args=[d10.key, request.key]), {"reason": "Noted"})
    deliver(later=True)
    assert [mail["To"] for mail in mailbox.mails[1:]] == ["bob@club.example"]


def test_only_its_addressee_hears_of_a_post_between_two_heroes(d10, bob, mailbox):
    Client().post(mailbox.link("confirm"))
    change_settings(by_gm(d10), {"pace": "post"})
    for writer, to, mails in (("Jeanne", "Maëlle", 0), ("Bob", "Jeanne", 0), ("Jeanne", "Bob", 1)):
        phone = bob if writer == "Bob" else Phone(d10, writer)
        assert phone.post("seat_post", reason="Psst", private=f"@{key_of(d10, to)}").status_code == 204
        deliver(later=True)
        assert reasons(mailbox) == ["Someone has written to you"] * mails


def test_a_player_who_never_posted_is_told_again_after_a_fight(d10, bob, mailbox):
    Client().post(mailbox.link("confirm"))
    change_settings(by_gm(d10), {"pace": "post"})
    for lines in (["note Dawn"], ["fight jeanne,sbire", "end", "note Dusk"]):
        run(d10, *lines)
        deliver(later=True)
    assert reasons(mailbox) == ["The table is waiting on you"] * 2


def test_with_nothing_set_up_a_seat_is_offered_nothing(d10):
    bob = Phone(d10, "Bob")
    assert bob.url("seat_notifications") not in bob.get().text
    bob.post("seat_notifications", email="bob@club.example")
    assert not Contact.in_use().exists()


def test_email_url_is_read_and_a_bad_one_is_not_quoted(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtp+tls://gm%40club.example:pass@mail.example")
    read = environment.mail("")
    assert (read["EMAIL_PORT"], read["EMAIL_USE_TLS"], read["DEFAULT_FROM_EMAIL"]) == (587, True, "gm@club.example")
    monkeypatch.setenv("EMAIL_URL", "smtp://gm:hunter2@mail.example:port")
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL must look like") as refusal:
        environment.mail("")
    assert "hunter2" not in str(refusal.value)
