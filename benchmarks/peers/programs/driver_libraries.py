"""LAUNCHED_S: only what a toy on a Pi imports of others' drivers. Other programs import it too."""

import gpiod  # noqa: F401
import gpiozero.pins.local  # noqa: F401
import proc
import serial  # noqa: F401
import smbus2  # noqa: F401

if __name__ == "__main__":
    proc.end_at_first_input()
