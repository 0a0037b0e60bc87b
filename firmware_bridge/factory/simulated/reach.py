"""Which parts a fault can reach, judged from the unit's wiring alone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from tablewire.drivers.core.part import AddressClaim, Part, SpiClaim
from tablewire.drivers.core.pinout import neighbours
from tablewire.drivers.core.qa.steps import BUS
from tablewire.drivers.core.unit import Unit, hosts_of
from tablewire.firmware_bridge.util.plugins import KINDS

_Graph = Mapping[str, set[str]]


class Reach:
    def __init__(self, unit: Unit) -> None:
        self._parts = frozenset(unit.parts)
        self._plugins = {name for name, part in unit.parts.items() if _is_plugin(part)}
        self._hosts = {name: hosts_of(part) for name, part in unit.parts.items()}
        self._guests = {
            host: [name for name in unit.parts if host in self._hosts[name]] for host in unit.parts
        }
        self._beside: _Graph = defaultdict(set)
        for one, other in neighbours(unit):
            # Of the like parts on a host, the first stands for the rest.
            if not one.claim.pin.host or unit.parts[one.part].kind != unit.parts[other.part].kind:
                self._beside[one.part].add(other.part)
                self._beside[other.part].add(one.part)
        on_wire = defaultdict[object, set[str]](set, {BUS: {BUS}})
        for name, part in unit.parts.items():
            for wire in _wires_of(part):
                on_wire[wire].add(name)
        self._spreads_to: _Graph = defaultdict(set, {k: set(v) for k, v in self._guests.items()})
        for names in on_wire.values():
            for name in names:
                self._spreads_to[name] |= names

    def affected(self, faulty: Iterable[str]) -> set[str]:
        """A fault spreads along shared wires and buses, and from a host to the parts on its pins.

        A plug-in's model may be coupled to anything, so its faults reach every part.
        """
        affected = _closure(faulty, self._spreads_to)
        return affected | self._parts if affected & self._plugins else affected

    def untouched(self, faulty: Iterable[str]) -> frozenset[str]:
        """The parts whose own steps can tell nothing about a fault.

        Besides the affected parts, that excludes their hosts, the parts on adjacent pins, and
        every plug-in, whose steps may look at anything. The first other part on each host is
        excluded too, since the diagnosis blames a host if no part on it passes, and otherwise the
        earliest failure.
        """
        affected = self.affected(faulty)
        beside = (self._beside[name] for name in affected)
        tested = _closure(affected.union(*beside), self._hosts)
        for host in _closure(affected, self._hosts):
            others = [name for name in self._guests.get(host, ()) if name not in affected]
            tested.update(others[:1])
        return self._parts - tested - self._plugins


def _is_plugin(part: Part) -> bool:
    return not type(part).__module__.startswith(f"{KINDS.package}.")


def _wires_of(part: Part) -> Iterable[object]:
    for claim in part.claims():
        if isinstance(claim, AddressClaim):
            yield BUS
        else:
            yield f"SPI{claim.bus}" if isinstance(claim, SpiClaim) else claim.pin


def _closure(start: Iterable[str], graph: _Graph) -> set[str]:
    found = set(start)
    waiting = list(found)
    while waiting:
        waiting += (new := graph.get(waiting.pop(), set()) - found)
        found |= new
    return found
