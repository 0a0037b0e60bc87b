"""Which rigs each contract runs on. A new rig is one more entry in a list."""

import os
import sys

import pytest

from support import rigs
from support.fake_linux import needs_lgpio


def on_linux(rig, *marks):
    elsewhere = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
    return pytest.param(rig, marks=[elsewhere, *marks])


LIBRARY_RIGS = [
    on_linux(rig, pytest.mark.slow, needs_lgpio) for rig in (rigs.LgpioRig, rigs.RpiGpioRig)
]
PIN_RIGS = [rigs.TwinRig, rigs.MockFactoryRig, on_linux(rigs.GpiodRig), *LIBRARY_RIGS]
I2C_RIGS = [rigs.TwinRig, on_linux(rigs.Smbus2Rig)]
SERIAL_RIGS = [rigs.TwinRig, on_linux(rigs.PtyRig)]
CLOCK_RIGS = [rigs.TwinRig, rigs.RealRig]
HANGING_RIGS = I2C_RIGS  # i2c-stub cannot hang
PLAIN_I2C_RIGS = I2C_RIGS  # nor make a plain transfer
SPI_RIGS = [rigs.TwinRig, on_linux(rigs.SpidevRig)]
SYSFS_RIGS = [on_linux(rigs.PwmSysfsRig), on_linux(rigs.GpiodPwmRig)]
PWM_RIGS = [rigs.TwinRig, *SYSFS_RIGS]

if os.environ.get("TABLEWIRE_INSIDE_GUEST"):
    PIN_RIGS = [rigs.KernelGpiodRig, rigs.KernelLgpioRig, rigs.KernelRpiGpioRig]
    I2C_RIGS, SERIAL_RIGS, CLOCK_RIGS = [rigs.KernelGpiodRig], [rigs.PtyRig], [rigs.RealRig]
    PLAIN_I2C_RIGS = SPI_RIGS = SYSFS_RIGS = PWM_RIGS = [rigs.KernelLoopbackRig]


def rig_fixture(params):
    @pytest.fixture(params=params, ids=lambda rig: rig.__name__)
    def fixture(request, mocker, tmp_path):
        rig = request.param(mocker, tmp_path)
        with rig.cleanup:
            yield rig

    return fixture


pin_rig = rig_fixture(PIN_RIGS)
i2c_rig = rig_fixture(I2C_RIGS)
hanging_rig = rig_fixture(HANGING_RIGS)
plain_i2c_rig = rig_fixture(PLAIN_I2C_RIGS)
spi_rig = rig_fixture(SPI_RIGS)
pwm_rig = rig_fixture(PWM_RIGS)
serial_rig = rig_fixture(SERIAL_RIGS)
clock_rig = rig_fixture(CLOCK_RIGS)

# For what only the real backend does.
library_rig = rig_fixture(LIBRARY_RIGS)
gpiod_rig = rig_fixture([on_linux(rigs.GpiodRig)])
smbus2_rig = rig_fixture([on_linux(rigs.Smbus2Rig)])
spidev_rig = rig_fixture([on_linux(rigs.SpidevRig)])
sysfs_rig = rig_fixture(SYSFS_RIGS)
pty_rig = rig_fixture([on_linux(rigs.PtyRig)])
