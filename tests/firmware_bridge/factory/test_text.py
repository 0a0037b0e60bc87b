import pytest

from tablewire.firmware_bridge.factory.text import yield_text


@pytest.mark.parametrize(
    ("passed", "units", "places", "text"),
    [
        (99_999, 100_000, 1, "99.9%"),
        (99_999, 100_000, 2, "99.99%"),
        (2, 3, 1, "66.6%"),
        (29, 100, 2, "29.00%"),
        (7, 7, 1, "100.0%"),
        (0, 0, 1, "-"),
    ],
)
def test_a_yield_is_rounded_down(passed, units, places, text):
    assert yield_text(passed, units, places) == text
