"""A reveal on the largest map, from the GM's click to the last byte of the TV's picture."""

import re
import time
from http.client import HTTPConnection
from io import BytesIO
from random import Random
from statistics import median

from PIL import Image, ImageChops, ImageDraw

from campaign import limits
from campaign.codex.services import add_page
from campaign.pictures.store import add_picture, content_of
from campaign.seats.services import seats_of
from tests.bench.bystander import Bystander
from tests.bench.figures import ratio
from tests.bench.server_share import read_until
from tests.bench.stage import Stopwatch, Table, headers, seat_cookies
from tests.pictures import saved
from tests.rolls.commands.box import run
from tests.rolls.maps.test_maps import draw_room
from tests.tables import by_gm

# The last rooms are timed, when nearly all of the picture is left to encode.
ROOMS, TIMED = 20, 5


def drawing():
    """Walls and small print on grainy paper."""
    size, chance = (limits.MAP_SIDE,) * 2, Random(0)
    image = Image.new("RGB", size, "#ead8ab")
    pen = ImageDraw.Draw(image)
    for number in range(2000):
        x, y = (chance.randrange(side) for side in size)
        pen.rectangle((x, y, x + chance.randint(20, 300), y + chance.randint(20, 300)), outline="#4a3426", width=3)
        pen.text((x + 6, y + 6), f"Room {number}", "#3a2c26")
    return saved(ImageChops.add(image, Image.effect_noise(size, 6).convert("RGB"), offset=-128), "JPEG", quality=90)


def reveals(server):
    table, watch = Table(), Stopwatch(server.port)
    picture = add_picture(table.campaign, drawing(), is_map=True)
    page = add_page(by_gm(table.campaign), "City", kind="map", picture_id=picture.pk)
    width = 100 // ROOMS
    rooms = [draw_room(page, f"Street {n}", (n * width, 0, (n + 1) * width, 100)) for n in range(ROOMS)]
    run(table.campaign, *(f"room {room.name}" for room in rooms[: -TIMED - 1]), "tv city")
    tv = next(seat for seat in seats_of(table.campaign) if not seat.character)
    listening, fetching = (HTTPConnection("127.0.0.1", server.port, timeout=60) for _ in range(2))
    listening.request("GET", f"{tv.get_absolute_url()}stream/", headers=headers(seat_cookies(tv)))
    stream = read_until(listening.getresponse(), b"/maps/")

    def reveal(room):
        start = time.perf_counter()
        watch.connection.close()  # The server drops a connection that has been idle.
        watch.time(table, f"{table.path}rooms/{room.key}/show/", {})
        while not (found := re.search(rb"/maps/[\w/-]+", line := stream.readline())):
            assert line, "The stream has ended."
        fetching.request("GET", found[0].decode(), headers=headers(seat_cookies(tv)))
        assert Image.open(BytesIO(fetching.getresponse().read())).width == limits.MAP_SIDE
        fetching.close()
        return (time.perf_counter() - start) * 1000

    whole = Image.open(BytesIO(content_of(picture))).convert("RGB")

    def encode():
        start = time.perf_counter()
        saved(whole, "WEBP")
        return (time.perf_counter() - start) * 1000

    yield Bystander(server).during("a reveal", lambda: reveal(rooms[-TIMED - 1]))
    ours, theirs = map(median, zip(*((reveal(room), encode()) for room in rooms[-TIMED:]), strict=True))
    yield ratio("a reveal on a map of 4,096 pixels, to the TV / Pillow encoding it", ours, theirs, 1.5)
    listening.close()
