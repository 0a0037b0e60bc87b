"""An active buzzer on the twin."""

from itertools import combinations, pairwise

import pytest

from support.toys import SimToy
from tablewire.drivers.parts.buzzer.driver import Buzzer
from tablewire.firmware_bridge.play.output.tunes import TUNES


@pytest.mark.parametrize("active", ["high", "low"])
def test_an_active_buzzer_gives_each_tune_a_rhythm_of_its_own(console, active):
    toy = SimToy(console(f'[parts.buzzer]\nkind = "active-buzzer"\npin = 18\nactive = "{active}"'))
    heard, rhythms = toy.wait(100).parts["buzzer"].heard, []
    assert not heard
    for tune in TUNES.values():
        toy.toy.driver("buzzer", Buzzer).play(tune)
        toy.wait(3000)
        rhythms.append([end - start for (start, hz), (end, _) in pairwise(heard) if hz])
        assert len(rhythms[-1]) == sum(hz is not None for hz, _ in tune)
        heard.clear()
    for one, other in combinations(rhythms, 2):
        if len(one) == len(other):
            assert max(max(a / b, b / a) for a, b in zip(one, other, strict=True)) >= 1.5
    toy.toy.driver("buzzer", Buzzer).play(TUNES["lose"])
    assert toy.wait(10).parts["buzzer"].hz
    toy.toy.close()
    assert toy.parts["buzzer"].hz is None
