"""When chips are checked for a reset. The checks fall together, so that they share a wake-up."""

# Each interval is a multiple of the one before.
CHECK_US = 200_000
QUIET_CHECK_US = 3 * CHECK_US
SCREEN_CHECK_US = 8 * QUIET_CHECK_US


def next_check_us(now_us: int, interval_us: int) -> int:
    """The next multiple of the interval, which is never more than one interval away."""
    return now_us - now_us % interval_us + interval_us
