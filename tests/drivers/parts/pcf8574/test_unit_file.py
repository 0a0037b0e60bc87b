import pytest

PCF = '[parts.host]\nkind = "pcf8574"\naddress = 0x20\n'
SLOW_BUS = "[bus]\nspeed_khz = 100\n"
LAMP = '[parts.lamp]\nkind = "output"\npin = "host.P0"\n'


def test_a_pcf8574_warns_of_a_bus_over_100_khz(check):
    [warning] = check(PCF).warnings
    assert "line 2: host is rated for a bus of 100 kHz, not 400" in warning
    assert check(PCF + SLOW_BUS).warnings == []


@pytest.mark.parametrize(("active", "line"), [("", 4), ('active = "high"\n', 7)])
def test_an_active_high_output_on_a_pcf8574_is_cited_at_its_own_line(check, active, line):
    [warning] = check(PCF + LAMP + active + SLOW_BUS).warnings
    assert f"line {line}: lamp is active high" in warning
