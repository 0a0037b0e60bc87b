"""The real backends on a real kernel. The checks themselves run inside the guest."""

import pytest

pytestmark = pytest.mark.slow


def test_the_contracts_hold_and_a_match_is_played(make_guest):
    guest = make_guest(steady_clock=True).boot("tablewire.service")
    report = guest.run("/tests/guest/inside/run_checks -rA --tb=short")

    for rig in "KernelGpiodRig", "KernelLgpioRig", "KernelRpiGpioRig":
        assert f"test_closing_ends_tones_and_outputs[{rig}]" in report
    assert "test_any_setting_can_follow_any_other[KernelLoopbackRig]" in report
    assert "skipped" not in report.splitlines()[-1]
    wake_ups = "python /tests/guest/inside/wake_ups.py {} 1"
    assert float(guest.run(wake_ups.format("gpiod"))) < float(guest.run(wake_ups.format("lgpio")))
