"""A matrix's keys in the unit file."""

import pytest

from support.parts import switches
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.tools.wiring.plan import WiringPlan


def test_an_active_high_key_of_a_matrix_is_cited_at_its_own_line(check):
    matrix = '[parts.host]\nkind = "matrix"\nrows = [5]\ncolumns = [6]\n'
    key = '[parts.key]\nkind = "switch"\npin = "host.R1C1"\nactive = "high"\n'
    [error] = check(matrix + key).errors
    assert "line 8: key is a key of host" in error


@pytest.mark.parametrize(
    ("keys", "to_buy"),
    [
        ("", {"key matrix's connector": 1, "push button": 2}),
        ("keypad = true", {"1 x 2 matrix keypad": 1}),
        ("keypad = true\ndiodes = true", {"1 x 2 matrix keypad with diodes": 1}),
    ],
)
def test_a_bought_keypad_is_one_item_in_the_parts_list(unit_file, keys, to_buy):
    matrix = f'[parts.pad]\nkind = "matrix"\nrows = [5]\ncolumns = [6, 13]\n{keys}\n'
    plan = WiringPlan(load_unit(str(unit_file(matrix + switches("pad", ["R1C1", "R1C2"])))))

    assert {what: count for count, what, _, used in plan.tables["parts"].rows if used} == to_buy
    assert not plan.warnings
