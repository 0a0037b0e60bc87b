"""One set of options, with a bot in each seat."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tablewire.drivers.core.diagnostics.plugin_errors import definition_of, describe, plugin_place
from tablewire.errors import InputError
from tablewire.firmware_bridge.tools.playtest.tally import Tally
from tablewire.firmware_bridge.util.plugins import GAMES
from tablewire.games.core import Content, Game
from tablewire.games.core.bots import bot_named
from tablewire.games.core.playout import IllegalBotMove, play_out
from tablewire.games.core.timing import TimingError

MAX_SETS = 100


def sweep(rules: type[Game[Any]], settings: Mapping[str, str]) -> list[dict[str, Any]]:
    """Every combination of the options that were given several values."""
    options, swept = rules.options(), {}
    for name, text in settings.items():
        option = options.get(name)
        if option is None or isinstance(option, Content) or text in map(str, option.choices):
            continue
        if "," in text:
            swept[name] = dict.fromkeys(map(option.value_of, text.split(",")))
    if (sets := math.prod(map(len, swept.values()))) > MAX_SETS:
        raise InputError(
            f"--set makes {sets:,} sets of options, and the maximum is {MAX_SETS}. "
            "Give fewer values."
        )
    return [dict(zip(swept, each, strict=True)) for each in itertools.product(*swept.values())]


@dataclass(frozen=True)
class ExperimentPlan:
    """All that another process needs to set the same experiment up."""

    game: str  # a name, or a file
    bots: tuple[str, ...]  # by seat
    seed: int = 0
    label: str = ""  # the swept options, which distinguish it from the other plans
    values: Mapping[str, Any] = field(default_factory=dict, compare=False)


class Experiment:
    def __init__(self, plan: ExperimentPlan) -> None:
        self.plan = plan
        rules: type[Game[Any]] = GAMES.load(plan.game, "GAME")
        self._rules = rules
        try:
            self.game = rules(len(plan.bots), False, **plan.values)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise self._fault(error, "while setting up") from error
        self._bots = [bot_named(self.game, name) for name in plan.bots]
        self.options = {
            name: self.game.values[name]
            for name, option in rules.options().items()
            if not isinstance(option, Content)
        }
        # Each set has its own seed, since the tests between sets take them as independent.
        self._seed = f"{plan.seed}/{self.options}"

    def play(self, numbers: range) -> Tally:
        tally = Tally()
        for number in numbers:
            try:
                played = play_out(self.game, self._bots, self._seed, number)
                if played.result:
                    self._check_winners(played.result.outcome, played.result.winners)
                tally.count(played)
            except (Exception, SystemExit) as error:
                label = f" of {self.plan.label}" if self.plan.label else ""
                when = f"in game {number}{label} with seed {self.plan.seed}"
                raise self._fault(error, when) from error
        return tally

    def _check_winners(self, outcome: str, winners: tuple[int, ...]) -> None:
        seated = winners and min(winners) >= 0 and max(winners) < self.game.seats
        if outcome not in ("tie", "loss") and not seated:
            raise ValueError(f"a {outcome} cannot have the winners {winners}")

    def _fault(self, error: BaseException, when: str) -> InputError:
        file = definition_of(self._rules)
        if isinstance(error, IllegalBotMove):
            code = getattr(self._bots[error.seat], "__code__", None)
            place = f"{code.co_filename}, line {code.co_firstlineno}" if code else file
            bot = self.plan.bots[error.seat]
            return InputError(f"{place}, {when}: {error}. Fix the bot '{bot}', which made it.")
        if isinstance(error, TimingError):
            return InputError(f"{file}, {when}: {error}")
        what = describe(error)
        if line := plugin_place(error):
            return InputError(f"{line}, {when}: {what}. Fix that line.")
        return InputError(
            f"{file}, {when}: {what}. Check what its rules return, with `tablewire laws`."
        )
