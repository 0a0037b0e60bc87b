import queue

import pytest

from tablewire.firmware_bridge.runtime.ipc.messages import decode, encode
from tablewire.firmware_bridge.ui.web.feed import Feed
from tablewire.firmware_bridge.ui.web.hub import PageHub
from tablewire.firmware_bridge.ui.web.supervisor import pipe_to


class Echo(Feed):
    def __init__(self, hub):
        self.hub, self.left = hub, queue.Queue()

    def serves(self, topic):
        return topic == "table"

    def join(self, page):
        self.hub.send(page, {"type": "welcome"})

    def leave(self, page):
        self.left.put(page.topic)

    def handle_message(self, page, message):
        self.hub.send(page.topic, {"type": message["say"]})


@pytest.fixture
def hub():
    hub = PageHub()
    hub.feeds.append(Echo(hub))
    return hub


def take(link):
    assert link.poll(10)
    return decode(link.recv_bytes())


def join(link, page, topic="table"):
    link.send_bytes(encode({"type": "join", "page": page, "topic": topic}))
    return take(link)


def test_a_topic_that_no_feed_serves_is_refused(hub):
    with pipe_to(hub) as link:
        assert join(link, 7, "seat/9") == {"type": "refuse", "page": 7}


def test_two_servers_pages_are_told_apart_and_leave_with_their_server(hub):
    with pipe_to(hub) as first:
        with pipe_to(hub) as second:
            assert join(first, 0)["page"] == join(second, 0)["page"] == 0
        assert hub.feeds[0].left.get(timeout=60) == "table"
        hub.send("table", {"type": "news"})
        assert take(first)["message"] == {"type": "news"}


def test_a_mistake_in_a_feed_is_reported_and_ends_nothing(hub, capsys):
    with pipe_to(hub) as link:
        join(link, 0)
        for message in {}, {"say": "still here"}:
            link.send_bytes(encode({"type": "message", "page": 0, "message": message}))
        assert take(link)["message"] == {"type": "still here"}
    assert "KeyError" in capsys.readouterr().err


def test_a_server_that_reads_nothing_never_makes_the_toy_wait(hub):
    with pipe_to(hub) as link:
        join(link, 0)
        for _ in range(3000):
            hub.send("table", {"type": "x" * 2000})
        assert any(take(link)["type"] == "lost" for _ in range(1000))
