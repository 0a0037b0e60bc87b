"""What a step of the factory test is, and what it works with.

A step is a generator that runs on the sensing loop. It yields microseconds to wait, an
`Instruction`, or a `Question`, whose answer it gets back.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from random import Random
from typing import Any, Literal, NamedTuple, TypeVar

from tablewire.drivers.core.addresses import either
from tablewire.drivers.core.calibration import Action, Instruction
from tablewire.drivers.core.chip_driver import ChipDriver
from tablewire.drivers.core.driver import Driver
from tablewire.drivers.core.events import Event, PartFault, Press
from tablewire.drivers.core.part import OUTPUT_USES, AddressClaim, PinClaim, SpiClaim
from tablewire.drivers.core.pinout import PinLead, neighbours
from tablewire.drivers.core.qa.instrument_calls import (
    TIMEOUT_S,
    Call,
    InstrumentCalls,
    checked_call,
)
from tablewire.drivers.core.qa.messages import Message, tr, tr_cause
from tablewire.drivers.core.qa.results import Measurement, Suspect
from tablewire.drivers.core.qa.step_values import (
    ProbeError,
    as_limit,
    as_number,
    as_text,
    as_truth,
    number_text,
)
from tablewire.drivers.core.renamed import renamed_arguments, renamed_fields
from tablewire.drivers.core.sensors import Sample
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit

T = TypeVar("T")
D = TypeVar("D", bound=Driver)

BUS = "bus"
TIMEOUT_US = 10_000_000  # for the operator to do as asked
Stage = Literal["bus", "chips", "rest", "hands", "after"]
STAGES: tuple[Stage, ...] = ("bus", "chips", "rest", "hands", "after")
Causes = str | Suspect | Iterable[str | Suspect]
NOTICE_US = 400_000  # between telling the operator to pay attention and what there is to notice
_RETRIES = 2  # so that a second guess is worth less than the first
RETENTION_US = 600_000  # a chip that resets twice a second does so in this time
COUNTS = "1", "2", "3"
_CHECK_US = 100_000  # for a driver to finish what it is sending, and read its chip
_AT_ONCE_US = 5000  # a polled expander is read within this, and no mechanism moves so soon
_RESETS = tr_cause(
    "chip.keeps_resetting", "It keeps resetting: check its supply, its ground and its capacitors."
)
_COUNTING = {  # by verb: what is asked before the pulses, and after them
    "flash": (tr("How often does it flash?"), tr("How often did it flash?")),
    "run": (tr("How often does it run?"), tr("How often did it run?")),
    "stop": (tr("How often does it stop?"), tr("How often did it stop?")),
    "swing": (tr("How often does it swing?"), tr("How often did it swing?")),
    "go on": (tr("How often does it go on?"), tr("How often did it go on?")),
    "go off": (tr("How often does it go off?"), tr("How often did it go off?")),
    "pull in": (tr("How often does it pull in?"), tr("How often did it pull in?")),
    "let go": (tr("How often does it let go?"), tr("How often did it let go?")),
    "click on": (tr("How often does it click on?"), tr("How often did it click on?")),
    "click off": (tr("How often does it click off?"), tr("How often did it click off?")),
}


@renamed_fields(deed="action")
class Question(NamedTuple):
    """A question for the operator of the factory test. A step yields it, and gets the answer.

    With no `choices` the answer is typed. `action` must not hold the right answer: it tells a
    simulated operator only where to look or listen, through `Part.observe`. `pattern` is a regular
    expression for a typed answer, by which a station tells it from a scanned serial number.

    >>> def check_label(probe):
    ...     answer = yield tablewire.Question("Is the label straight?", ("Yes", "No"))
    ...     probe.expect("has a straight label", answer == "Yes")
    """

    text: str
    choices: tuple[str, ...] = ()
    action: Action = ()
    pattern: str = ""


class UntilEvent(NamedTuple):
    at_most_us: int


Steps = Generator[int | UntilEvent | Call | Instruction | Question, Any, Any]


@renamed_fields(obey="perform")
class Step(NamedTuple):
    """One step of the factory test. `run` is given a probe, with which it records what it finds.

    It is left out once its part, or a chip that its pins are on, is known to be unusable.

    >>> def is_quiet(probe):
    ...     yield 1_000_000  # microseconds to wait
    ...     events = [event for event in probe.events if event.part == probe.part]
    ...     probe.measure("events", len(events), high=0, causes="Its wire is loose.")
    >>> STEPS = [tablewire.Step("select", "is quiet", "rest", is_quiet)]
    """

    part: str
    name: str
    stage: Stage
    run: Callable[["Probe"], Steps | None]
    observe: Callable[..., Any] | None = None  # for a simulated operator, in place of the part's
    perform: Callable[..., Any] | None = None


def suspect_in(unit: Unit, part: str, cause: str) -> Suspect:
    if (part := as_text(part)) not in unit.parts:
        return suspect_at(part, "SDA and SCL" if part == BUS else "", cause)
    return suspect_at(part, ", ".join(map(_place, unit.parts[part].claims())), cause)


def suspect_at(part: str, where: str, cause: str) -> Suspect:
    if not isinstance(cause, Message) or not cause.code:
        return Suspect(part, where, as_text(cause))
    values = tuple((name, as_text(value)) for name, value in cause.values.items())
    return Suspect(part, where, as_text(cause), as_text(cause.code), values)


def fault_cause(fault: PartFault) -> str:
    """A driver's own report, as a cause."""
    if not fault.hint:
        return fault.text
    return tr_cause(
        "driver.fault", "{fault_text} {hint_text}", fault_text=fault.text, hint_text=fault.hint
    )


def _place(claim: PinClaim | AddressClaim | SpiClaim) -> str:
    if isinstance(claim, AddressClaim):
        return either(claim.candidates)
    if isinstance(claim, SpiClaim):
        return f"SPI{claim.bus}" if claim.cs is None else f"SPI{claim.bus} CE{claim.cs}"
    return str(claim.pin)


class Probe:
    """A step's instruments. `events` and `samples` hold everything since the test began.

    >>> def is_closed(probe: tablewire.Probe):
    ...     probe.expect("is closed", probe.toy.part("lid").is_closed(), causes="It is bent.")
    """

    def __init__(
        self,
        toy: Toy,
        part: str,
        events: list[Event],
        samples: list[Sample],
        random: Random,
        calls: InstrumentCalls | None = None,
    ) -> None:
        self._calls = calls or InstrumentCalls()
        self.toy = toy
        self.part = part
        self.events = events
        self.samples = samples
        self.random = random  # for codes and counts that the operator must not foresee
        self.measurements: list[Measurement] = []
        self.unusable: set[str] = set()  # parts whose further steps could tell nothing
        self.calibration: object = None

    @property
    def now_us(self) -> int:
        return self.toy.loop.clock.now_us()

    @property
    def simulated(self) -> bool:
        """Whether the unit is the twin, so that a step must leave real instruments alone."""
        return self.toy.simulated

    def call(
        self, function: Callable[..., T], *args: object, timeout_s: float = TIMEOUT_S
    ) -> Generator[Call, None, T]:
        """`yield from` it for the result of a function that blocks, while sensing goes on."""
        return self._calls.call(checked_call(function, args, timeout_s))

    def after_step(
        self, function: Callable[..., object], *args: object, timeout_s: float = TIMEOUT_S
    ) -> None:
        """Make a blocking call when this step ends, however it ends. The latest runs first."""
        self._calls.step_cleanups.append(checked_call(function, args, timeout_s, is_cleanup=True))

    def after_test(
        self, function: Callable[..., object], *args: object, timeout_s: float = TIMEOUT_S
    ) -> None:
        """Like `after_step`, when the whole test ends."""
        self._calls.test_cleanups.append(checked_call(function, args, timeout_s, is_cleanup=True))

    @renamed_arguments(blame="causes")
    def measure(
        self,
        name: str,
        value: float,
        low: float | None = None,
        high: float | None = None,
        unit: str = "",
        causes: Causes = (),
    ) -> bool:
        """Record a number. `causes` lists the causes of a failure, the likeliest first."""
        name = as_text(name)
        value = as_number(value, f"The value of '{name}'")
        low = as_limit(low, f"The low limit of '{name}'", -math.inf)
        high = as_limit(high, f"The high limit of '{name}'", math.inf)
        if low is not None and high is not None and low > high:
            raise ProbeError(
                f"The low limit of '{name}', {number_text(low)}, is above its high limit, "
                f"{number_text(high)}, so no unit can pass. Swap them"
            )
        passed = (
            value == value and (low is None or value >= low) and (high is None or value <= high)
        )
        suspects = () if passed else self._suspects(causes)
        self.measurements.append(
            Measurement(name, value, passed, low, high, as_text(unit), "", suspects)
        )
        return passed

    @renamed_arguments(blame="causes")
    def expect(self, name: str, holds: T, found: object = "", causes: Causes = ()) -> T:
        """Record a yes or no. `found` says what happened instead."""
        name = as_text(name)
        passed = as_truth(holds, f"The condition of '{name}'")
        suspects, found = ((), "") if passed else (self._suspects(causes), as_text(found))
        self.measurements.append(Measurement(name, passed, passed, found=found, suspects=suspects))
        return holds

    def suspect(self, cause: str, part: str | None = None) -> Suspect:
        """A cause in this step's part, or in another."""
        return suspect_in(self.toy.unit, part or self.part, cause)

    def outputs_beside(self) -> list[Suspect]:
        """Outputs on the pins next to this part's, a short to which would hold it at one level."""
        return [
            self.suspect(
                tr_cause(
                    "pin.shorted_to_neighbour",
                    "A short joins {one_text} to {other_text}.",
                    one_text=other,
                    other_text=own,
                ),
                other.part,
            )
            for own, other in beside(self)
            if other.part != self.part and other.claim.use in (*OUTPUT_USES, "scanned", "i2s")
        ]

    def wait_for(self, wanted: Callable[[Event], bool], at_most_us: int) -> Steps:
        """`yield from` it for the next such event, or None if none comes in time."""
        seen, until_us = len(self.events), self.now_us + math.ceil(at_most_us)
        while self.now_us < until_us:
            yield UntilEvent(until_us - self.now_us)
            if event := next(filter(wanted, self.events[seen:]), None):
                return event
            seen = len(self.events)
        return None

    def driver(self, kind: type[D]) -> D:
        """The driver of this step's part."""
        driver = self.toy.driver(self.toy.unit.parts[self.part].role, kind)
        assert driver
        return driver

    def quiz(
        self, name: str, ask: Callable[[], Steps], failures: Mapping[str, Causes], causes: Causes
    ) -> Steps:
        """`yield from` it to record and return whether the operator answers a question rightly.

        `ask` shows something random, and returns the right answer and the one given. `failures`
        has the causes for each answer that is no slip, and `causes` those for any other.
        """
        right, given = yield from quiz(ask, tuple(failures))
        found = (
            given[:1].lower() + given[1:]
            if given in failures
            else tr("{given_text} seen for {right_text}", given_text=given, right_text=right)
        )
        return self.expect(name, given == right, found, failures.get(given, causes))

    def count_pulses(
        self,
        verb: str,
        switch: Callable[[bool], object],
        failures: Mapping[str, Causes],
        phase_us: int = 250_000,
        name: str = "",
    ) -> Steps:
        """A quiz in which `switch` goes on and off 1 to 3 times, and the operator counts.

        `failures` has the answer for a part that never does it, and may have one for always.
        """
        before, after = _COUNTING.get(verb) or (
            f"How often does it {verb}?",
            f"How often did it {verb}?",
        )

        def ask() -> Steps:
            count, from_us, ons_us = self.random.choice(COUNTS), self.now_us, list[int]()
            yield Instruction(
                tr("Watch {part}. {question_text}", part=self.part, question_text=before),
                confirm=False,
            )
            yield NOTICE_US
            for _ in range(int(count)):
                ons_us.append(self.now_us)
                switch(True)
                try:
                    yield phase_us
                finally:
                    switch(False)
                yield phase_us
            self._judge_neighbours(ons_us)
            action = "count", from_us, *failures
            return count, (yield Question(after, (*COUNTS, *failures), action))

        return (
            yield from self.quiz(
                name or f"can {verb}",
                ask,
                failures,
                tr_cause("part.loose_joint", "It has a loose joint."),
            )
        )

    def keeps_settings(self) -> Steps:
        """`yield from` it to check that this part's `ChipDriver` finds no reset for a while."""
        driver = self.driver(ChipDriver)
        yield RETENTION_US
        driver.check_now()
        yield _CHECK_US
        if not self.measure(tr("resets"), driver.resets, high=0, causes=_RESETS):
            self.unusable.add(self.part)

    def _judge_neighbours(self, changes_us: list[int]) -> None:
        """A switch on the next pin that closes with every pulse is shorted to the output."""
        presses = [each for each in self.events if isinstance(each, Press)]
        for own, other in beside(self):
            times_us = [each.t_us for each in presses if each.part == other.part]
            if all(any(abs(t_us - at) < _AT_ONCE_US for t_us in times_us) for at in changes_us):
                short = tr_cause(
                    "pin.shorted_to_neighbour",
                    "A short joins {one_text} to {other_text}.",
                    one_text=own,
                    other_text=other,
                )
                causes = [self.suspect(short), self.suspect(short, other.part)]
                self.expect(
                    tr("presses no switch"),
                    False,
                    tr("it presses {other}", other=other.part),
                    causes=causes,
                )

    def _suspects(self, causes: Causes) -> tuple[Suspect, ...]:
        several = isinstance(causes, Iterable) and not isinstance(causes, str | bytes)
        given: list[Any] = list(causes) if several else [causes]  # type: ignore[arg-type]
        suspects = (each if isinstance(each, Suspect) else self.suspect(each) for each in given)
        named = tuple(each for each in suspects if each.cause)
        return named or (self.suspect(tr_cause("part.out_of_limits", "It is out of its limits.")),)


def beside(probe: Probe) -> Iterator[tuple[PinLead, PinLead]]:
    """Each lead of the step's part, with each lead on a pin next to it."""
    for pair in neighbours(probe.toy.unit):
        yield from ((own, other) for own, other in (pair, pair[::-1]) if own.part == probe.part)


def suspect_swap(probe: Probe, own: PinLead, other: PinLead) -> Suspect:
    cause = tr_cause(
        "pin.swapped_with_neighbour",
        "{one_text} is swapped with {other_text}.",
        one_text=other,
        other_text=own,
    )
    return probe.suspect(cause, other.part)


def quiz(ask: Callable[[], Steps], failures: tuple[str, ...]) -> Steps:
    """`yield from` it for the right answer and the one given, which differ if the part failed.

    `ask` draws a fresh question and returns the same pair. A wrong answer may be the operator's
    mistake, which two right ones make up for, unless it is one of `failures`.
    """
    right, given = yield from ask()
    if given != right and given not in failures:
        for _ in range(_RETRIES):
            right, given = yield from ask()
            if given != right:
                break
    return right, given


def register_holds(
    probe: Probe, address: int, register: int, name: str, bits: int, keep_us: int = RETENTION_US
) -> Steps:
    """Check that a 16-bit register keeps what is written to `bits`, and then restore it."""
    bus = probe.toy.bus

    def read() -> int:
        return int.from_bytes(bus.read(address, register, 2), "big")

    def write(value: int) -> None:
        bus.write(address, register, value.to_bytes(2, "big"))

    before = read()
    wrong_chip = tr_cause("chip.damaged_or_wrong", "It is damaged, or another kind of chip.")
    try:
        for pattern, wait_us in (0x5555, 0), (0xAAAA, keep_us):
            value = before & ~bits | pattern & bits
            write(value)
            yield wait_us
            if (found := read()) != value:
                break
    finally:
        write(before)
    causes = [_RESETS, wrong_chip] if found == before else [wrong_chip, _RESETS]
    text = tr("{written} became {read}", written=f"0x{value:04X}", read=f"0x{found:04X}")
    if not probe.expect(tr("{register} holds", register=name), found == value, text, causes=causes):
        probe.unusable.add(probe.part)
