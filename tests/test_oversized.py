"""A body is weighed before it is received, by its route and its sender."""

import asyncio

import pytest
from asgiref.sync import async_to_sync
from django.urls import reverse

from campaign.hosting.handler import OneThreadHandler
from tests.seated import Phone

MB = 2**20


def sent(client, path, megabytes, *, chunked=False, headers=()):
    """Gives the answer's status, its text, and how many megabytes the server took in."""
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())
    size = (b"transfer-encoding", b"chunked") if chunked else (b"content-length", b"%d" % (megabytes * MB))
    headers = [(b"host", b"localhost"), (b"cookie", cookies.encode()), size, *headers]
    answer, taken = [], 0

    async def receive():
        nonlocal taken
        if taken == megabytes:
            await asyncio.Event().wait()
        taken += 1
        return {"type": "http.request", "body": bytes(MB), "more_body": taken < megabytes}

    async def send(message):
        answer.append(message)

    async_to_sync(OneThreadHandler())(
        {"type": "http", "method": "POST", "path": path, "headers": headers}, receive, send
    )
    return answer[0]["status"], b"".join(part.get("body", b"") for part in answer).decode(), taken


def test_each_route_and_role_has_its_limit_and_nothing_past_it_is_received(transactional_db, d10, gm_client, client):
    phone = Phone(d10, "Bob")
    uploads = {
        reverse("import_campaign"): (102, "at most 100 MB"),
        reverse("upload_picture", args=[d10.key]): (22, "A picture takes at most 20 MB"),
        reverse("admin:upload_picture", args=[d10.key]): (22, "A picture takes at most 20 MB"),
        reverse("import_sheets", args=[d10.key]): (13, "5 MB at most"),
    }
    forms = [reverse("login"), reverse("command", args=[d10.key]), phone.url("seat_notes"), "/nowhere/"]
    cases = [(gm_client, path, *refused) for path, refused in uploads.items()]
    cases += [(gm_client, path, 14, "at most 13 MB") for path in forms]
    cases += [(who, path, 2, "Log in") for path in uploads for who in (client, phone.client)]
    cases += [(who, path, 2, "at most 1 MB") for path in forms for who in (client, phone.client)]
    for who, path, megabytes, words in cases:
        status, text, taken = sent(who, path, megabytes)
        assert (status, words in text, taken) == (413, True, 0), path
        if megabytes < 100:
            status, text, taken = sent(who, path, 500, chunked=True)
            assert (status, words in text, taken) == (413, True, megabytes), path


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_within_its_limit_is_received_whole(transactional_db, gm_client, chunked):
    status, _, taken = sent(gm_client, reverse("import_campaign"), 15, chunked=chunked)
    assert (status, taken) == (403, 15)  # It has no CSRF token.


def test_a_script_gets_the_alert_alone_in_its_language(transactional_db, client):
    _, text, _ = sent(client, "/", 2, headers=[(b"hx-request", b"true"), (b"accept-language", b"fr")])
    assert text.startswith('<p class="alert" role="alert" data-refusal>Un formulaire')
