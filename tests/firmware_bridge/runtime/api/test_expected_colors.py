"""A test expects a colour in any form that the commands take."""

import pytest


def test_a_colour_matches_by_its_name_or_its_numbers(open_twin, tmp_path):
    (tmp_path / "toy.toml").write_text(
        '[parts]\nstrip = { kind = "ws2812", count = 2 }\n'
        'mood = { kind = "rgb-led", red = 16, green = 20, blue = 21 }\n'
    )
    toy = open_twin(tmp_path / "toy.toml")
    toy.part("mood").on("red")
    toy.part("strip").show(["navy", "orange"])
    toy.twin.expect("mood", color="red")
    toy.twin.expect("strip", pixels=[(0, 0, 128), "#FFA500"])
    for wrong in ["navy", "red"], ["navy"], ["navy", "no colour"]:
        with pytest.raises(AssertionError, match="#000080"):
            toy.twin.expect("strip", pixels=wrong, within_s=0.01)
