import pytest

from support.factory import verdict_of
from support.parts import record_events, switches
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.sim.pins import SimPin
from tablewire.firmware_bridge.config.loader import check_unit, load_unit
from tablewire.firmware_bridge.factory.simulated.testing import try_twin


def mux(name, signal, channels=(), select="17, 27, 22, 23"):
    table = f'[parts.{name}]\nkind = "cd74hc4067"\nselect = [{select}]\nsignal = {signal}\n'
    return table + switches(name, [f"C{n}" for n in channels]).replace("pin", 'type = "hall"\npin')


BOARD = "".join(mux(f"m{signal}", signal, range(16)) for signal in (5, 6, 13, 19))


@pytest.mark.parametrize(("s0_to_s3", "channel"), [("1000", 1), ("0110", 6), ("1101", 11)])
def test_the_model_joins_only_the_selected_channel(unit_file, s0_to_s3, channel):
    twin = build_twin(load_unit(unit_file(mux("it", 5))))
    for gpio, level in zip((17, 27, 22, 23), s0_to_s3, strict=True):
        twin.open_pins().output(gpio, level == "1")

    for n in range(16):
        twin.wire(f"it.C{n}").drive("test", False)
        assert twin.wire("GPIO5").high == (n != channel)
        twin.wire(f"it.C{n}").drive("test", None)


@pytest.mark.slow
def test_a_board_of_64_squares_loses_no_20_ms_tap_with_the_longest_bounce(unit_file, open_twin):
    toy = open_twin(unit_file(BOARD))
    events, parts = record_events(toy), toy.twin._twin.parts
    names = [name for name in parts if "-" in name] * 3
    for name in names:
        toy.wait(0.0613)
        parts[name].contact.fixed_us = 10_000
        parts[name].tap(20_000)
    toy.wait(0.1)

    assert events == [(kind, name) for name in names for kind in ("Press", "Release")]


def test_an_idle_board_is_read_in_one_pass_every_8_ms(unit_file, open_twin, mocker):
    toy = open_twin(unit_file(BOARD))
    toy.wait(0.02)
    reads, writes = mocker.spy(SimPin, "read"), mocker.spy(SimPin, "write")
    toy.wait(0.016)

    assert (reads.call_count, writes.call_count) == (2 * 64, 2 * 16)


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["b:missing", "b:open-select3", "a:signal-shorted-to-b-signal"])
def test_the_factory_test_names_the_faulty_one_of_two(unit_file, fault):
    verdict = verdict_of(unit_file(mux("a", 5, (3, 4)) + mux("b", 6, (3, 4))), fault)

    assert (verdict.outcome, verdict.suspects[0]) == ("fail", fault[0])


@pytest.mark.parametrize(
    ("select", "words"),
    [("27, 17, 22, 23", "both use GPIO27"), ("17, 27, 22, 24", "only some"), ("17, 27", "select")],
)
def test_select_is_shared_whole_and_in_order(unit_file, select, words):
    errors = check_unit(unit_file(mux("a", 5) + mux("b", 6, select=select))).errors

    assert words in " ".join(errors)


def test_only_the_timed_channel_is_read_between_scans(unit_file, open_twin, mocker):
    toy = open_twin(unit_file(BOARD))
    host = toy._toy.host(toy._toy.unit.parts["m6-c9"].pin)
    host.timing_bounce, host.timed_label = True, "C9"
    toy.wait(0.02)
    reads = mocker.spy(SimPin, "read")
    toy.wait(0.016)

    assert reads.call_count == 2 * (64 + 7)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("fault", ["spikes", "worn", "intermittent"])
def test_the_factory_test_names_one_bad_contact_among_those_on_a_channel(unit_file, fault, seed):
    unit = load_unit(unit_file(mux("a", 5, (3, 4)) + mux("b", 6, (3, 4))))

    assert try_twin(unit, seed, [f"b-c4:{fault}"]).suspects == ["b-c4"]
