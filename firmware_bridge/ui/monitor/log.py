"""The channel's messages as lines for scripts, and those lines as text for people."""

from collections import Counter, defaultdict

from tablewire.firmware_bridge.runtime.ipc.messages import Message
from tablewire.firmware_bridge.util.text import counted, plain

_INSTANTS = "spun_us", "thrown_us"  # times on the clock, where other fields are durations


class EventLog:
    """Times count from `origin_us`, on the toy's clock."""

    def __init__(self, origin_us: int) -> None:
        self._origin_us = origin_us
        self._pressed_us: dict[str, int] = {}
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._lost = 0

    def line_for(self, message: Message) -> Message | None:
        if message["type"] == "lost":
            self._lost += message["count"]
            self._pressed_us.clear()  # the next release may belong to a press that was lost
            return message
        if message["type"] != "event":
            return None
        kind, fields = message["kind"], message["fields"]
        part, t_us = fields["part"], fields["t_us"] - self._origin_us
        line = {"type": kind, **fields, "t_us": t_us}
        line |= {name: line[name] - self._origin_us for name in _INSTANTS if line.get(name)}
        self._counts[part][kind] += 1
        if kind == "press":
            self._pressed_us[part] = t_us
        elif kind == "release" and part in self._pressed_us:
            line["held_us"] = t_us - self._pressed_us.pop(part)
        return line

    def summary(self) -> Message:
        return {"type": "summary", "counts": dict(sorted(self._counts.items())), "lost": self._lost}


def as_text(line: Message) -> str:
    if line["type"] == "summary":
        return plain(_summary_text(line))
    if line["type"] == "lost":
        return f"{line['count']} events were lost, because this output was read too slowly."
    start = f"{line['t_us'] / 1e6:9.3f} s  {line['part']:<10} {line['type']:<9}"
    return plain(f"{start} {details_of(line)}".rstrip())


def details_of(line: Message) -> str:
    details = [
        f"{name.removesuffix('_us')} {(line['t_us'] - value) / 1e6:.1f} s earlier"
        if name in _INSTANTS
        else _detail(name, value)
        for name, value in line.items()
        if name not in ("type", "part", "t_us")
        if value not in ("", None) or name.endswith("_mm")
    ]
    if line["type"] == "gap":
        details.append("Input may have been missed.")
    return " ".join(details)


def _detail(name: str, value: object) -> str:
    if isinstance(value, list | tuple):
        return f"{name} {', '.join(map(str, value))}"
    if isinstance(value, str) and value.endswith("."):
        return value  # a sentence needs no label
    if name.endswith("_mm"):
        return f"{name.removesuffix('_mm')} {'none' if value is None else f'{value} mm'}"
    if name.endswith("_us") and isinstance(value, int):
        return f"{name.removesuffix('_us')} {value / 1000:.1f} ms"
    return f"{name} {value:g}" if isinstance(value, float) else f"{name} {value}"


def _summary_text(summary: Message) -> str:
    counts: dict[str, Counter[str]] = summary["counts"]
    total = sum(sum(kinds.values()) for kinds in counts.values())
    lost = f", and {summary['lost']} lost" if summary["lost"] else ""
    rows = [
        f"  {part:<10} {', '.join(f'{count} {kind}' for kind, count in kinds.items())}"
        for part, kinds in counts.items()
    ]
    return "\n".join([f"{counted(total, 'event')}{lost}.", *rows])
