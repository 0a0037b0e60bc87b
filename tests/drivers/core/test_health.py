import pytest

from support.toys import SimToy


@pytest.mark.parametrize("tap_at_ms", [0, 130, 470])
def test_a_waiting_toy_checks_all_its_chips_in_one_wake_up_every_600_ms(tap_at_ms):
    toy, transfers = SimToy("watch-your-step").wait(tap_at_ms), []
    toy.tap("tile1a").wait(12_000)
    toy.toy.bus.on_transfer = transfers.append
    toy.wait(4800)
    assert sorted(each.address for each in transfers) == [0x20] * 8 + [0x21] * 8 + [0x3C]
    assert all(each.t_us % 600_000 < 1000 for each in transfers)
