from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from campaign.hosting import environment
from campaign.hosting.folders import read_or_make_secret


@pytest.mark.parametrize(
    "url", ["example.org", "ftp://example.org", "https://example.org/game", "http://x:y", "http://["]
)
def test_a_public_address_must_be_an_origin(monkeypatch, url):
    monkeypatch.setenv("PARAVENT_URL", url)
    with pytest.raises(ImproperlyConfigured, match="PARAVENT_URL must look like"):
        environment.public_url()


def test_a_public_address_is_tidied(monkeypatch):
    monkeypatch.setenv("PARAVENT_URL", "https://Example.org:8443/")
    assert environment.public_url() == "https://example.org:8443"


@pytest.mark.parametrize("url", ["nonsense", "mysql://u:hunter2@localhost/x", "postgres://u:hunter2@localhost:port/x"])
def test_a_bad_database_address_is_refused_without_quoting_it(monkeypatch, tmp_path, url):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL must look like") as refusal:
        environment.database(tmp_path)
    assert "hunter2" not in str(refusal.value)


def test_racing_starts_agree_on_one_secret(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(read_or_make_secret, [tmp_path / "key"] * 8))) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["key"]


def test_an_empty_secret_is_never_used(tmp_path):
    (tmp_path / "key").touch()
    with pytest.raises(ImproperlyConfigured, match="is empty"):
        read_or_make_secret(tmp_path / "key")
