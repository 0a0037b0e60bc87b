import threading
from base64 import b64decode

import pytest

from support.pages import wait_until
from tablewire.drivers.core.bus import Transfer
from tablewire.drivers.core.driver import Driver
from tablewire.drivers.core.sampling import SamplingRequest
from tablewire.drivers.core.sim_controls import SimAction, SimControls
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.parts._oled.driver import Screen
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.ui.web.bench_feed import BenchFeed
from tablewire.firmware_bridge.ui.web.feed import FeedContext, Page
from tablewire.firmware_bridge.ui.web.layout import layout
from tablewire.firmware_bridge.ui.web.readings import Traffic

ONE, OTHER = Page("bench", 1), Page("bench", 2)
HOLD = {"type": "hold", "part": "finder1", "handle": 0, "down": True}


class Bench:
    """The feed on the virtual clock, with two pages open."""

    def __init__(self, simulated):
        unit = load_unit("woodpecker")
        self.twin, self.sent = build_twin(unit), []
        self.toy = Toy(unit, self.twin)
        rig = FeedContext(self.toy, self.twin if simulated else None, None, self.send, str)
        self.feed = BenchFeed(rig)
        self.feed.join(ONE)
        self.feed.join(OTHER)
        self.wait()

    def send(self, to, message):
        self.sent.append(message)

    def wait(self):
        self.toy.loop.run(until_us=self.twin.clock.now_us() + 300_000)

    def tell(self, page, message):
        self.feed.handle_message(page, message)
        self.wait()

    def leave(self, *pages):
        for page in pages:
            self.feed.leave(page)
        self.wait()

    def look(self, part):
        return [each["states"][part] for each in self.sent if part in each.get("states", ())][-1]


@pytest.fixture
def bench(request):
    bench = Bench(simulated=getattr(request, "param", True))
    yield bench
    bench.leave(ONE, OTHER)
    bench.toy.close()


def test_a_button_stays_down_until_the_last_page_that_holds_it_has_gone(bench):
    bench.tell(ONE, HOLD)
    bench.tell(OTHER, HOLD)
    bench.leave(ONE)
    assert bench.look("finder1")["lit"]

    bench.leave(OTHER)
    assert not bench.twin.parts["finder1"].held


def test_a_spinner_is_plotted_with_a_page_open_and_left_alone_without(bench):
    wait_until(
        lambda: any(t["name"] == "angle_deg" for m in bench.sent for t in m.get("traces", ()))
    )
    bench.leave(ONE, OTHER)
    assert not bench.toy.sample_listeners and not bench.toy.bus.on_transfer

    samples = []
    bench.toy.sample_listeners = (samples.append,)
    bench.wait()
    assert not samples


def test_closing_the_toy_with_pages_open_leaves_no_thread(bench):
    threads = [each for each in threading.enumerate() if each.name == "bench"]
    bench.toy.close()
    assert threads
    wait_until(lambda: not any(each.is_alive() for each in threads))


@pytest.mark.parametrize(
    "message",
    [
        {},
        HOLD | {"handle": -1},
        HOLD | {"handle": 1},
        HOLD | {"part": ["finder1"]},
        HOLD | {"down": "yes"},
        {"type": "fling", "part": "spinner", "deg_s": float("nan")},
        {"type": "fling", "part": "spinner", "deg_s": 1e300},
        {"type": "fling", "part": "finder1", "deg_s": 100},
        {"type": "touch", "part": "finder1", "x": 0, "y": 0, "down": True},
        {"type": "fault", "spec": "spinner:haunted", "on": True},
    ],
)
def test_a_senseless_message_changes_nothing(bench, message):
    bench.sent.clear()
    bench.tell(ONE, message)
    assert not [each for each in bench.sent if each["type"] in ("states", "faults")]


def test_a_fault_that_two_pages_set_is_fixed_by_one(bench):
    fault = {"type": "fault", "spec": "buzzer:silent", "on": True}
    bench.tell(ONE, fault)
    bench.tell(OTHER, fault)
    bench.tell(ONE, fault | {"on": False})
    told = [each["on"] for each in bench.sent if each["type"] == "faults"]
    assert told[-2:] == [["buzzer:silent"], []]


@pytest.mark.parametrize("bench", [False], indirect=True)
def test_a_real_toy_shows_its_events_and_its_frame_and_takes_no_orders(bench):
    frame = bytes(range(256)) * 4
    bench.toy.driver("screen", Screen).show(frame)
    bench.twin.parts["finder2"].press()
    bench.tell(ONE, HOLD)

    assert bench.look("finder2")["lit"]
    assert b64decode(bench.look("screen")["frame"]) == frame
    assert not bench.twin.parts["finder1"].held


def test_neither_the_game_nor_a_plot_stops_what_the_other_wants():
    driver, told = Driver(), []
    driver.want = told.append
    demand = SamplingRequest(driver)

    demand.watch(True)
    driver.want(False)
    driver.want(True)
    demand.watch(False)
    assert all(told)

    driver.want(False)
    assert told[-1] is False


def test_a_face_without_hints_is_laid_out_plainly():
    unit = load_unit("console")
    faces = dict.fromkeys(unit.parts, SimControls()) | {
        "knob": SimControls((SimAction("shake", print, 1),))
    }
    parts = {part["name"]: part for part in layout(unit, faces)["parts"]}
    assert (parts["knob"]["shape"], parts["menu"]["shape"]) == ("plain", "chip")
    assert parts["knob"]["handles"] == [{"label": "shake", "key": "1", "holds": False}]


@pytest.mark.parametrize(
    ("unit", "address", "register", "data", "written", "text"),
    [
        ("watch-your-step", 0x20, 0x0E, "0400", False, "INTF=04,00"),
        ("watch-your-step", 0x21, 0x14, "80", True, "OLATA=80"),
        ("woodpecker", 0x36, 0x0B, "300800", False, "STATUS=MD+ML RAW_ANGLE=2048"),
        ("sealed-with-a-kiss", 0x48, 0x00, "FFF0", False, "CONVERSION=-1"),
        ("sealed-with-a-kiss", 0x48, 0x01, "E3C3", True, "CONFIG=E3C3 AIN2"),
        ("console", 0x3C, 0x00, "21107FB3AF", True, "COLUMNS=10,7F PAGE=3 DISPLAY_ON"),
        ("console", 0x50, 0x07, "ABCD", False, "0x07: AB CD"),
    ],
)
def test_transfers_are_named_by_register(unit, address, register, data, written, text):
    transfer = Transfer(0, address, register, bytes.fromhex(data), written)
    batch = Traffic(load_unit(unit)).batch([transfer])
    assert [row["text"] for row in batch["bus"] + batch["routines"]] == [text]


def test_routine_transfers_are_counted_and_a_failed_one_is_not():
    reading = Transfer(0, 0x36, 0x0B, b"\x20\0\0", False)
    failed = reading._replace(data=b"", error="no answer")
    batch = Traffic(load_unit("woodpecker")).batch([reading, failed, reading])
    assert [(row["kind"], row["count"]) for row in batch["routines"]] == [("readings", 2)]
    assert [(row["kind"], row["text"]) for row in batch["bus"]] == [("failed", "no answer")]
