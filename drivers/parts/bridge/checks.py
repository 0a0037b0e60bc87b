"""Checks that the bridge runs this release's firmware, loses no bytes and reads fast enough."""

from collections.abc import Iterable
from functools import partial
from statistics import median

from tablewire.drivers.core.events import PartFault
from tablewire.drivers.core.part import Pin
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.steps import Probe, Step, Steps
from tablewire.drivers.parts.bridge import Bridge
from tablewire.drivers.parts.bridge.driver import MAX_SPACING_RATIO, BridgeHost

POLLS = 100  # 7,500 bytes: a link that damages one in 500 passes once in three million times
POLL_US = 3000
SWEEPING_POLLS = 30
MAX_HANDSHAKE_MS = (
    300  # a request can start a board that is at its prompt, but it must compile first
)
# The HAL is below `tr`, so its commonest error gets into the catalogues from here.
tr("No serial port matches {port}: plug the device in.", port="")


def checks(part: Bridge) -> Iterable[Step]:
    yield Step(part.name, tr("firmware"), "chips", firmware)
    yield Step(part.name, tr("link"), "chips", partial(link, part.max_link_errors))


def firmware(probe: Probe) -> None:
    """Judge the driver's handshake with the board, which is over by now."""
    if error := _host(probe).platform_error:
        raise error
    own = (event for event in probe.events if event.part == probe.part)
    fault = next((event for event in own if isinstance(event, PartFault)), None)
    connected = _host(probe).connection.connected and not fault
    found = fault.text if fault else tr("no answer")
    causes: list[str] = (
        [tr_cause("driver.hint", "{hint_text}", hint_text=fault.hint)] if fault else []
    )
    causes += [tr_cause("bridge.cable_or_supply", "Its USB cable or its supply is bad.")]
    if not probe.expect(tr("runs this release's firmware"), connected, found, causes=causes):
        probe.unusable.add(probe.part)
        return
    late = [
        tr_cause(
            "bridge.firmware_stopped",
            "Its firmware was not running: plug it in again, and check that it has main.py.",
        )
    ]
    after_ms = (_host(probe).handshake_us or 0) / 1000
    probe.measure(tr("first answer"), after_ms, high=MAX_HANDSHAKE_MS, unit="ms", causes=late)


def link(max_errors: int, probe: Probe) -> Steps:
    host = _host(probe)
    sweeper, errors_before, spacings_us = host.sweeper, _errors(host), []
    for poll in range(POLLS):
        if sweeper:
            sweeper.want(poll < SWEEPING_POLLS)
            spacings_us += [sweeper.spacing_us] if sweeper.spacing_us else []
        host.ask_soon()
        yield POLL_US
    noisy = [
        tr_cause(
            "bridge.noisy_cable", "Its USB cable is bad, too long, or beside a source of noise."
        )
    ]
    probe.measure(tr("link errors"), _errors(host) - errors_before, high=max_errors, causes=noisy)
    slow = [
        tr_cause(
            "bridge.slow", "It reads too slowly: load the firmware again, or try another board."
        )
    ]
    if sweeper and probe.expect(tr("sweeps"), bool(spacings_us), tr("no"), causes=slow):
        max_us = sweeper.scan.spacing_us * MAX_SPACING_RATIO
        probe.measure(
            tr("reading spacing"), median(spacings_us), high=max_us, unit="µs", causes=slow
        )
    if not all(each.passed for each in probe.measurements):
        probe.unusable.add(probe.part)


def _errors(host: BridgeHost) -> int:
    """Frames lost or damaged either way, and bytes that belong to no frame."""
    losses, stray_bytes = host.connection.losses, host.connection.parser.skipped_bytes
    return losses.frames + losses.malformed_frames + losses.damaged_requests + stray_bytes


def _host(probe: Probe) -> BridgeHost:
    host = probe.toy.host(Pin(probe.part, ""))
    assert isinstance(host, BridgeHost)
    return host
