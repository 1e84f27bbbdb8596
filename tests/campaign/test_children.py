import os
import sys

import pytest

from campaign.children import ChildEnded, in_child


def test_a_child_answers_and_raises():
    assert in_child(os.getppid) == os.getpid()
    with pytest.raises(ValueError, match="seven"):
        in_child(int, "seven")


def spin():
    while True:
        pass


def test_a_child_stops_when_its_time_is_up():
    with pytest.raises(ChildEnded):
        in_child(spin, seconds=0.3)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits a process's memory.")
def test_a_child_has_only_so_much_memory():
    with pytest.raises(MemoryError):
        in_child(bytearray, 200 * 2**20, megabytes=100)
