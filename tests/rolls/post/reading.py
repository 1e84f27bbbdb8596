from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from rolls.play.table import Table
from rolls.post.waiting import awaited


def waited_on(campaign):
    return {each.who.name if each.who else "gm" for each in awaited(Table(campaign))}


def found(answer, selector):
    assert answer.status_code == 200
    return LexborHTMLParser(answer.text).css(selector)


def texts(answer, selector="[data-post] .text"):
    return [each.text().strip() for each in found(answer, selector)]


def sent(client, campaign, route, *keys, **data):
    return client.post(reverse(route, args=[campaign.key, *keys]), data)
