"""Hardware PWM on GPIO18. The pins' contract has software PWM."""

from contextlib import closing
from itertools import permutations

import pytest

from tablewire.drivers.hal.pwm import find_channel, reset_channel
from tablewire.errors import HardwareError


@pytest.fixture
def pins(pwm_rig):
    with closing(pwm_rig.backend.open_pins()) as pins:
        yield pins


def test_any_setting_can_follow_any_other(pwm_rig, pins):
    pin = pins.pwm(18, hardware=True)
    assert pin.is_hardware
    assert pwm_rig.hardware_pwm() == (0, 0)
    for pair in permutations([(50, 0.075), (25_000, 0.9), (1000, 1), (2, 0.5), (400, 0)], 2):
        for hz, duty in pair:
            pin.set(hz, duty)
            assert pwm_rig.hardware_pwm() == pytest.approx((hz if 0 < duty < 1 else 0, duty))


def test_closing_leaves_it_low_and_it_opens_again(pwm_rig, pins):
    pin = pins.pwm(18, hardware=True)
    pin.set(1000, 1)
    pins.close()
    assert pwm_rig.hardware_pwm() == (0, 0)
    with pytest.raises(HardwareError, match="closed"):
        pin.set(1000, 1)
    with closing(pwm_rig.backend.open_pins()) as again:
        again.pwm(18, hardware=True).set(50, 0.1)
        assert pwm_rig.hardware_pwm() == pytest.approx((50, 0.1))


@pytest.mark.parametrize(("hz", "duty"), [(0, 0.5), (2e6, 0.5), (50, 50), (50, float("nan"))])
def test_an_impossible_setting_is_refused_and_changes_nothing(pwm_rig, pins, hz, duty):
    pin = pins.pwm(18, hardware=True)
    pin.set(100, 0.25)
    with pytest.raises(ValueError, match="not"):
        pin.set(hz, duty)
    assert pwm_rig.hardware_pwm() == pytest.approx((100, 0.25))


def test_the_pin_is_given_out_once(pins):
    pins.pwm(18, hardware=True)
    for again in (lambda: pins.output(18, False), lambda: pins.pwm(18, hardware=True)):
        with pytest.raises(HardwareError, match="GPIO18 is already in use"):
            again()


def test_the_other_pin_of_its_channel_gets_software(pins):
    pins.pwm(18, hardware=True)
    assert not pins.pwm(12, hardware=True).is_hardware


def test_a_tone_is_a_square_wave_and_leaves_the_gpio_line_alone(sysfs_rig, mocker):
    with closing(sysfs_rig.backend.open_pins()) as pins:
        claim = mocker.spy(pins, "_claim")
        buzzer = pins.tone(18, hardware=True)
        for hz in 440, 4000, None, 262, None:
            buzzer.play(hz)
            assert sysfs_rig.hardware_pwm() == pytest.approx((hz, 0.5) if hz else (0, 0))
        claim.assert_not_called()
    assert not find_channel(18).exists()


def leave_running():
    """As another program might: long pulses, upside down."""
    channel = find_channel(18)
    channel.with_name("export").write_text("0")
    settings = {"period": 20_000_000, "duty_cycle": 15_000_000, "polarity": "inversed", "enable": 1}
    for name, value in settings.items():
        (channel / name).write_text(str(value))
    return channel


def test_reset_stops_a_channel_whoever_left_it_on(sysfs_rig):
    channel = leave_running()
    assert sysfs_rig.hardware_pwm() == (50, 0.25)
    for gpio in 18, 18, 5:
        reset_channel(gpio)
    assert sysfs_rig.hardware_pwm() == (0, 0)
    assert not channel.exists()


def test_opening_takes_over_a_channel_that_was_left_on(sysfs_rig):
    leave_running()
    with closing(sysfs_rig.backend.open_pins()) as pins:
        pin = pins.pwm(18, hardware=True)
        assert sysfs_rig.hardware_pwm() == (0, 0)
        pin.set(100, 0.1)
        assert sysfs_rig.hardware_pwm() == (100, 0.1)
