"""How often a test's first suspect was the part that the repairer found at fault."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from tablewire.firmware_bridge.factory.records.repairs import Repair

_OTHER_PART = re.compile(r" \S+'s\.$")


@dataclass
class Accuracy:
    tests: int = 0
    right: int = 0
    found_instead: Counter[str] = field(default_factory=Counter)  # parts; "" is no fault


class RepairTotals:
    """A test counts once, and its first suspect was right if any of its repairs names that part."""

    def __init__(self, repairs: Iterable[Repair]) -> None:
        self.total = Accuracy()
        self.by_cause = defaultdict[str, Accuracy](Accuracy)
        by_test = defaultdict[str, list[Repair]](list)
        for each in repairs:
            if each.first_suspect:
                by_test[each.record].append(each)
        for own in by_test.values():
            found = {each.part for each in own if each.part} or {""}
            cause = _OTHER_PART.sub(" another part's.", own[0].first_cause)
            for accuracy in self.total, self.by_cause[cause]:
                accuracy.tests += 1
                if own[0].first_suspect in found:
                    accuracy.right += 1
                else:
                    accuracy.found_instead.update(sorted(found))
