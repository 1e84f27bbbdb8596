import pytest

from campaign.hosting import environment
from tests.rolls.outbox.stand_ins import Discord, MailServer


@pytest.fixture
def discord(settings):
    with Discord() as server:
        settings.PARAVENT_WEBHOOK_HOSTS = [server.host]
        yield server


@pytest.fixture
def mailbox(settings, monkeypatch):
    with MailServer() as server:
        monkeypatch.setenv("EMAIL_URL", f"smtp://127.0.0.1:{server.port}")
        for name, value in (environment.mail("https://club.example") | {"SENDS_MAIL": True}).items():
            setattr(settings, name, value)
        yield server
