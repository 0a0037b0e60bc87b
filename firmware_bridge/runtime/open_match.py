"""Sets up a match controller on a toy, and closes both afterwards."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.hal.clock import FollowingClock
from tablewire.firmware_bridge.capture.recorder import Recorder
from tablewire.firmware_bridge.play.bench_support import Resumes
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.output.presenter import Presenter
from tablewire.firmware_bridge.play.output.wrong_values import diagnosing
from tablewire.firmware_bridge.play.record import MatchRecord

if TYPE_CHECKING:
    from tablewire.drivers.sim.twin import Twin


@contextmanager
def open_match(
    toy: Toy,
    record: MatchRecord,
    *,
    real_time: bool,
    by_hand: bool = False,
    stay: bool = False,
    unsaved: bool | None = None,
    capture: Path | None = None,
    twin: "Twin | None" = None,
) -> Iterator[MatchController]:
    """In `real_time` the toy senses on a thread of its own, so that no disk or game delays it.

    A `twin` is brought to where a resumed match left off.
    """
    with ExitStack() as last, toy, closing(record.journal):
        loop = Loop(FollowingClock(toy.loop.clock.now_us)) if real_time else toy.loop
        recorder = Recorder(toy, loop, record)
        controller = MatchController(toy, loop, record, by_hand=by_hand, stay=stay, unsaved=unsaved)
        for binding in controller.bindings:
            if twin and record.match.n and isinstance(binding, Resumes):
                binding.resume_twin(twin)
        recorder.attach(controller)
        last.push(lambda kind, error, trace: recorder.close(error))  # it may wait for the disk
        if capture:
            recorder.record_to(capture)
        controller.observers.append(Presenter(toy))
        if real_time:
            toy.sense_in_background(controller.stop)
        with diagnosing(controller):
            yield controller
