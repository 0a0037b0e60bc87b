"""Starts the one pin library that was asked for, on the chip that has the header."""

import contextlib
import importlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tablewire.drivers.hal import board
from tablewire.drivers.hal.clock import SystemClock
from tablewire.drivers.hal.gpiochip import find_header, number_of
from tablewire.drivers.hal.interfaces import Pins, PlatformError
from tablewire.drivers.hal.pins import GpiozeroPins

AUTO = "auto"


def chosen(library: str) -> str:
    """The pin library to use. AUTO chooses by what is installed."""
    if library != AUTO:
        return library
    return "gpiod" if _has_gpiod_2() else "lgpio"


def _has_gpiod_2() -> bool:
    """Debian 12's gpiod is version 1, which has other calls."""
    try:
        return hasattr(importlib.import_module("gpiod"), "LineSettings")
    except ImportError:
        return False


def _missing(name: str | None) -> PlatformError:
    return PlatformError(
        f"The pin library {name} is missing: install the pi extra (see docs/guides/deployment.md)"
    )


def open_library(library: str, clock: SystemClock) -> Pins:
    revision, library = board.require_pi(), chosen(library)
    try:
        if library == "gpiod":
            return _gpiod_pins(find_header(), clock)
        return GpiozeroPins(_GPIOZERO_FACTORIES[library](find_header(), revision))
    except PlatformError:
        raise
    except ModuleNotFoundError as error:
        raise _missing(error.name) from error
    except Exception as error:  # The libraries' errors have no common base.
        raise PlatformError(f"The pin library {library} cannot start: {error}") from error


def import_lgpio() -> Any:
    """Importing lgpio makes a pipe in the working directory, so give it a temporary one.

    It opens both ends at once, and never needs the pipe's name again.
    """
    import tempfile  # noqa: PLC0415

    with (
        tempfile.TemporaryDirectory(prefix="tablewire-") as folder,
        contextlib.chdir(folder),
        _environment(LG_WD=folder),
    ):
        return importlib.import_module("lgpio")


def _gpiod_pins(header: Path, clock: SystemClock) -> Pins:
    if not _has_gpiod_2():
        raise _missing("gpiod 2")
    from tablewire.drivers.hal.gpiod_pins import GpiodPins  # noqa: PLC0415

    return GpiodPins(header, clock)


def _lgpio_factory(header: Path, revision: int) -> Any:
    import_lgpio()
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin  # noqa: PLC0415

    class Pin(LGPIOPin):  # type: ignore[misc]
        def _call_when_changed(self, *edge: int) -> None:
            # gpiozero raises this for an edge that is on its way while the pin closes,
            # which would end lgpio's only thread for the life of the process.
            with contextlib.suppress(TypeError):
                super()._call_when_changed(*edge)

    chip = number_of(header)
    factory = LGPIOFactory(chip=chip)
    if factory.chip != chip:
        factory.close()
        raise PlatformError(
            f"This gpiozero cannot use gpiochip{chip}: install 2.0.1.post3 or later"
        )
    factory.pin_class = Pin
    return factory


def _rpigpio_factory(header: Path, revision: int) -> Any:
    import_lgpio()
    with _environment(RPI_LGPIO_CHIP=str(number_of(header)), RPI_LGPIO_REVISION=f"{revision:x}"):
        from gpiozero.pins.rpigpio import RPiGPIOFactory  # noqa: PLC0415

        return RPiGPIOFactory()


_GPIOZERO_FACTORIES: dict[str, Callable[[Path, int], Any]] = {
    "lgpio": _lgpio_factory,
    "rpigpio": _rpigpio_factory,
}
LIBRARIES = "gpiod", *_GPIOZERO_FACTORIES


@contextlib.contextmanager
def _environment(**values: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)
