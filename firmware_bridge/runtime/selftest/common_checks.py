"""The steps that every unit gets: its chips answer, and its drivers report no fault."""

from collections.abc import Sequence

from tablewire.drivers.core.addresses import locate
from tablewire.drivers.core.events import Gap, PartFault
from tablewire.drivers.core.part import AddressClaim
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.results import Suspect
from tablewire.drivers.core.qa.steps import BUS, Probe, Steps, fault_cause
from tablewire.drivers.hal.interfaces import BusError, BusTimeout, PlatformError

CALLS = 100  # a link that fails one transfer in ten passes these once in 37,000 times
NOISY = tr_cause(
    "bus.noisy", "The bus is noisy: check its pull-ups, its ground and the length of its wires."
)
SETTLE_US = 1_200_000  # long enough to catch a chip that resets, or a wire that picks up spikes


def check_chips_answer(chips: Sequence[str], probe: Probe) -> Steps:
    unit = probe.toy.unit
    claims = {
        name: next(each for each in unit.parts[name].claims() if isinstance(each, AddressClaim))
        for name in chips
    }
    try:
        claims = {name: locate(unit.parts[name], it, probe.toy.bus) for name, it in claims.items()}
        missed = {}
        for name, claim in claims.items():
            missed[name] = 0
            for _ in range(CALLS):
                missed[name] += not _answers(probe, name, claim.address, own=True)
                yield 0
    except BusTimeout:
        hung = tr_cause(
            "bus.held_low", "SDA or SCL is held low: look for a short, or a chip without power."
        )
        probe.expect(tr("is free"), False, tr("every transfer times out"), causes=[hung])
        probe.unusable.add(BUS)
        return
    silent = [name for name in chips if missed[name] == CALLS]
    for name in chips:
        causes = [probe.suspect(_why_silent(probe, name, claims), name)] if name in silent else []
        if len(silent) == len(chips) > 1:
            causes.insert(
                0,
                probe.suspect(
                    tr_cause("bus.open", "No chip answers: SDA, SCL or the supply is open.")
                ),
            )
        probe.expect(
            tr("reaches {part}", part=name), name not in silent, tr("no answer"), causes=causes
        )
    probe.unusable.update(silent)
    flaky = [name for name in chips if 0 < missed[name] < CALLS]
    causes = [probe.suspect(NOISY)]
    causes += [
        probe.suspect(tr_cause("chip.intermittent", "It has a bad joint, or loses power."), name)
        for name in flaky
    ]
    if len(flaky) == 1 and len(chips) - len(silent) > 1:
        causes.reverse()
    errors = sum(missed[name] for name in flaky)
    probe.measure(tr("errors in the roll call"), errors, high=unit.bus.max_errors, causes=causes)


def errors(probe: Probe) -> None:
    """Measure the bus errors, leaving out those of chips that never answered."""
    bus = probe.toy.bus
    count = sum(failed for address, failed in bus.failures.items() if address in bus.answered)
    probe.measure(tr("errors"), count, high=probe.toy.unit.bus.max_errors, causes=[NOISY])


def _answers(probe: Probe, name: str, address: int, *, own: bool) -> bool:
    try:
        probe.toy.unit.parts[name].ping(probe.toy.bus, address)
    except BusTimeout:
        raise
    except BusError as error:
        if own and isinstance(error, PlatformError):
            raise
        return False
    return True


def _why_silent(probe: Probe, name: str, claims: dict[str, AddressClaim]) -> str:
    taken = {claim.address for claim in claims.values()}
    for address in claims[name].possible:
        if address not in taken and any(
            _answers(probe, name, address, own=False) for _ in range(3)
        ):
            return tr_cause(
                "chip.wrong_address",
                "A chip answers at {address} instead: check its address pins.",
                address=f"0x{address:02X}",
            )
    return tr_cause("chip.silent", "It is missing or has no power, or its SDA or SCL is open.")


def settle(probe: Probe) -> Steps:
    yield SETTLE_US


def no_faults(probe: Probe) -> None:
    own = [event for event in probe.events if event.part == probe.part]
    faults = [event for event in own if isinstance(event, PartFault)]
    gaps = sum(isinstance(event, Gap) for event in own)
    causes = _drop_out_causes(probe, faults) if faults or gaps else []
    probe.measure(tr("drop-outs"), len(faults) + gaps, high=0, causes=causes)


def _drop_out_causes(probe: Probe, faults: Sequence[PartFault]) -> list[Suspect]:
    causes = [probe.suspect(fault_cause(each)) for each in faults[:1]]
    causes += [
        probe.suspect(
            tr_cause(
                "part.drops_out", "It loses power or its link: check its supply, ground and cable."
            )
        )
    ]
    if _bus_fails_others(probe):
        causes.insert(0, probe.suspect(NOISY, BUS))
    return causes


def _bus_fails_others(probe: Probe) -> bool:
    """Whether the part is a chip, and transfers to other chips broke off too."""
    claims = probe.toy.unit.parts[probe.part].claims()
    own = {at for claim in claims if isinstance(claim, AddressClaim) for at in claim.candidates}
    if not own:  # and the unit may have no bus to open
        return False
    bus = probe.toy.bus
    return any(bus.failures[address] for address in bus.answered - own)
