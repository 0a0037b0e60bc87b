"""Timed turns on a twin: deadlines, reactions, pauses, undo, bots, phones and captures."""

import io
from contextlib import ExitStack

import pytest

from support.captures import Lines
from support.phones import Phones
from support.toys import SimTable, SimToy
from tablewire import Ask, Binding, Deadline, Game, Measured, Press, Reaction, Together, View, won
from tablewire.firmware_bridge.capture.comparison import ReplayComparison
from tablewire.firmware_bridge.capture.recorder import recorder_of
from tablewire.firmware_bridge.capture.replay import open_capture
from tablewire.firmware_bridge.capture.state import Snapshot
from tablewire.firmware_bridge.capture.store import saved_captures
from tablewire.firmware_bridge.play.inputs import EventInput
from tablewire.firmware_bridge.play.players.auto_players import AutoPlayers
from tablewire.firmware_bridge.play.players.typed_players import TypedPlayers
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.firmware_bridge.ui.web.feed import Page
from tablewire.games.core import Prompt, TurnTimer, number_in

UNIT = """format = 1
name = "pads"
[bus]
number = 1
speed_khz = 400
[parts]
screen = { kind = "ssd1306" }
knob = { kind = "knob", a = "GPIO17", b = "GPIO27", detents_per_cycle = 1 }
select = { kind = "switch", pin = "GPIO22" }
menu = { kind = "switch", pin = "GPIO23" }
pad0 = { kind = "switch", pin = "GPIO5" }
pad1 = { kind = "switch", pin = "GPIO6" }
"""


def onward(state, move):
    return state + 1


class Quick(Game):
    id, title, players = "quick", "Quick", (1, 2)
    bots = {"eager": lambda game, known, ask, random: "hit"}
    rounds, limit_ms, moves = 1000, 3000, ()

    def start(self):
        return 0

    def turn(self, state):
        if state >= self.rounds:
            return won(0, "Done.")
        sensed, deadline = (Reaction("hit"), Measured("throw", 0, 100)), self.limit_ms
        deadline = deadline and Deadline(deadline, "late")
        asks = [
            Ask(seat, "Hit it!", self.moves, onward, sensed=sensed, deadline=deadline)
            for seat in range(self.seats)
        ]
        return Together(asks) if self.seats > 1 else asks[0]

    def view(self, state, seat):
        return View((), f"Round {state}.")


class Endless(Quick):
    limit_ms = None


class Forgeable(Quick):
    """Its prompt offers what its turn does not."""

    moves = ("pass",)

    def prompt(self, state, turn, picks):
        return None if picks else Prompt("Which?", ("pass", "hit 0", "late"))


class Limited(Quick):
    turn_seconds = TurnTimer(10)
    bots = {}

    def turn(self, state):
        return Ask(state % self.seats, "Go?", ("go", "pass"), onward)


class Pads(Binding):
    def __init__(self, table):
        super().__init__(table)
        self.shown, self.rang = [], []
        self.bell = self.timer(lambda: self.rang.append(self.state))

    def takes(self, turn):
        return self.has("pad0") and bool(turn.sensed)

    def on_turn(self):
        self.shown.append(self.state)

    def on_event(self, event):
        if isinstance(event, Press):
            self.play(event, "hit", int(event.part[-1]))

    def perform(self, turn, move, twin):
        yield from self.work(twin, f"pad{turn.seat}")


BINDING = Pads


@pytest.fixture
def unit(tmp_path):
    (path := tmp_path / "pads.toml").write_text(UNIT)
    return path


@pytest.fixture
def table(tmp_path, unit):
    return lambda game=Quick, seats=("human",): SimTable(tmp_path, game, unit, seats)


def until(sim, ms):
    """Wait until the present turn has been shown for so long."""
    return sim.wait(ms - (sim.now_us - sim.table.asked_us) / 1000)


def deliver(sim, part, t_us):
    sim.table.dispatch(EventInput(Press(part, t_us)))


def test_the_clock_counts_down_on_the_screen_and_then_moves(table):
    sim = table()
    assert "0:03" in sim.screen
    assert "Hit it!" in sim.screen
    assert "0:01" in until(sim, 2990).screen
    assert sim.moves == []
    assert until(sim, 3040).moves == ["late"]


def test_a_countdown_draws_one_frame_a_second(table):
    sim, scenes = table(), []
    sim.show = scenes.append
    until(sim, 2990)
    assert [scene.title for scene in scenes] == ["Player 1 0:02", "Player 1 0:01"]


def test_a_press_counts_by_its_own_time(table):
    sim = table()
    shown_us = until(sim, 3020).table.asked_us
    deliver(sim, "pad0", shown_us + 3_000_000)
    assert sim.moves == []
    deliver(sim, "pad0", shown_us + 2_999_999)
    deliver(sim, "pad0", shown_us + 2_999_999)  # from before the next turn
    assert sim.wait(500).moves == ["hit 2999"]


def test_a_measured_move_takes_its_value_and_explains_a_wrong_one(table):
    sim = table()
    pads, press = sim.table.bindings[0], Press("pad0", sim.now_us)
    assert not any(pads.play(press, "throw", value=each) for each in (None, 101, float("nan")))
    assert sim.warnings == ["Pads cannot play 'throw'. Give it a value= from 0 to 100."]
    assert pads.play(press, "throw", value=63)
    assert sim.moves == ["throw 63"]


def test_a_bindings_unknown_move_gets_one_warning(table):
    sim = table().wait(100)
    pads, press = sim.table.bindings[0], Press("pad0", sim.now_us)
    assert not any(pads.play(press, "hti") for _ in range(3))
    [warning] = sim.warnings
    assert warning.startswith("Pads cannot play 'hti'.")


def test_the_menu_pauses_the_clock_and_the_bindings_timers(table):
    sim = table()
    pads, shown_us = sim.table.bindings[0], sim.table.asked_us
    pads.bell.at(shown_us + 2_000_000)
    until(sim, 1000).tap("menu").wait(10_000).tap("pad0")
    assert (sim.moves, pads.rang) == ([], [])
    assert "Back to the game" in sim.screen
    sim.tap("menu")  # 400 ms pass
    assert pads.rang == []
    sim.wait(700).tap("pad0")
    assert number_in(sim.moves[0]) == pytest.approx(2100, abs=10)
    assert pads.rang == [0]


def test_a_programs_move_leaves_the_menu_open(table):
    sim = table().tap("menu")
    assert sim.table.play(0, "hit 5")
    assert "Back to the game" in sim.wait(5000).screen
    assert sim.tap("menu").wait(2500).moves == ["hit 5"]
    assert sim.wait(200).moves == ["hit 5", "late"]


def test_one_seats_move_does_not_restart_the_others_time(table):
    sim = table(seats=("human", "human"))
    until(sim, 1000).tap("pad0").wait(600).tap("pad1")
    assert [number_in(move) for move in sim.moves] == pytest.approx([1000, 2000], abs=10)


def test_undo_passes_over_the_clocks_moves_and_gives_a_moment_to_get_ready(table):
    sim = table().tap("pad0").wait(6500)
    assert sim.moves[1:] == ["late", "late"]
    shown = sim.table.bindings[0].shown
    sim.menu("Undo").tap("pad0")
    assert (sim.table.match.n, shown[-1]) == (0, 3)
    assert "Get ready" in sim.screen
    assert "Hit it" not in sim.screen
    until(sim, 4990)
    assert (sim.table.match.n, shown[-1]) == (0, 0)
    assert until(sim, 5040).table.match.n == 1


def test_a_resumed_turn_has_its_full_time(table):
    sim = table().tap("pad0").wait(2000)
    sim.table.switch_to(MatchRecord.resume(sim.journal, Quick, sim.table.record.id))
    until(sim, 2500).tap("pad0")
    assert number_in(sim.moves[-1]) == pytest.approx(500, abs=10)


@pytest.mark.slow
@pytest.mark.parametrize("game", [Quick, Limited])
def test_a_toy_that_is_left_alone_stops_playing(table, game):
    sim = table(game, ("human", "random")).wait(700_000)
    made = len(sim.moves)
    assert len(sim.wait(700_000).moves) == made
    assert len(sim.tap("pad0", 30, 0).moves) == made  # which only wakes it
    assert len(sim.wait(11_000).moves) > made


def test_a_bot_moves_after_its_reaction_time_and_can_give_the_seat_back(table):
    sim = table(seats=("eager",))
    match = sim.table.match
    move = match.move_by(Quick.bots["eager"], match.turn)
    assert until(sim, number_in(move) - 1).moves == []
    assert sim.wait(2).moves == [move]
    sim.menu("Who plays", "Player 1", "human")
    assert sim.wait(3100).moves == [move, "late"]


def test_simulated_players_press_after_their_reaction_time(table):
    sim = table(seats=("human", "human"))
    AutoPlayers(sim.table, sim.twin)
    sim.table.switch_to(MatchRecord(sim.journal, Quick(2), ("human", "human"), 0))
    match = sim.table.match
    first = min(number_in(match.move_by(Quick.bots["eager"], ask)) for ask in match.asks)
    sim.wait(3000)
    assert number_in(sim.moves[0]) == pytest.approx(first, abs=10)
    assert {line["seat"] for line in sim.lines if line["type"] == "move"} == {0, 1}


def test_a_turn_timers_move_is_offered_made_and_undone(table):
    sim = table(Limited).choose("pass").wait(10_000)
    assert sim.moves == ["pass", "pass"]
    assert sim.menu("Undo").table.match.n == 1


def test_a_unit_that_cannot_sense_the_moves_says_so(tmp_path):
    sim = SimTable(tmp_path, Endless, "console", ("human",))
    assert "cannot sense" in sim.screen
    assert "nothing on this unit senses them" in sim.warnings[0]
    asked = []
    TypedPlayers(sim.table, io.StringIO("hit 0\nhit\nquit\n"), asked.append)
    assert sim.wait(500).moves == []
    assert "cannot be typed" in asked[0]
    assert sim.table.stopped


def test_neither_knob_nor_keyboard_nor_phone_makes_a_reserved_move(tmp_path, unit):
    sim = Phones(tmp_path, Forgeable, 1, unit).choose("hit").choose("late")
    sim.pick(0, "hit 0", "late").type(0, "hit 0").type(0, "hit 1")
    assert sim.last(0, "refused")
    TypedPlayers(sim.table, io.StringIO("hit 0\nlate\nhit 1\npass\n"), lambda text: None)
    assert sim.wait(450).moves == ["pass"]


def test_pages_show_the_task_and_the_time_without_a_new_scene(tmp_path, unit):
    sim = Phones(tmp_path, Quick, 1, unit)
    assert (sim.prompt(0), sim.last(0)["task"]) == (None, "Hit it!")
    sim.heard.clear()
    sim.wait(2000)
    for seat in 0, None:
        assert sim.transcript(seat) == [{"type": "clock", "text": f"0:0{n}"} for n in (2, 1)]
    sim.send(0, {"type": "type", "text": "hit 0", "ticket": ""}).tap("menu")
    assert (sim.moves, sim.last(0, "clock")["text"]) == ([], "Paused")


def test_the_clocks_move_leaves_a_seat_free_to_join(tmp_path, unit):
    sim = Phones(tmp_path, Quick, 1, unit, joined=[None]).wait(3100)
    assert (sim.moves, len(sim.last(None)["codes"])) == (["late"], 1)
    assert sim.tap("pad0").last(None)["codes"] == []


def test_a_page_gives_a_bot_only_its_own_seat_or_one_that_was_left(tmp_path, unit):
    sim = Phones(tmp_path, Limited, 2, unit)
    handover = {"type": "reseat", "seat": 1, "bot": True}
    assert sim.send(0, handover).table.record.seats == ("human", "human")
    sim.feed.leave(Page("seat/1", 0))
    sim.tap("menu").send(0, handover).pick(0, "go").tap("menu")
    assert (sim.table.record.seats, sim.moves) == (("human", "human"), [])
    assert sim.send(0, handover).table.record.seats == ("human", "monte-carlo")
    assert sim.send(0, handover | {"bot": False}).table.record.seats[1] != "human"
    assert sim.join(1).send(1, handover | {"bot": False}).table.record.seats[1] == "human"


@pytest.mark.slow
def test_captures_replay_exactly_from_the_start_and_from_any_pause(tmp_path, unit):
    sim = SimTable.__new__(SimTable)
    SimToy.__init__(sim, unit)
    record = MatchRecord(Journal(tmp_path), Quick(2), ("human", "eager"), 1)
    manner = {"real_time": False, "stay": True, "capture": tmp_path / "run.capture"}
    with ExitStack() as stack:
        sim.table = stack.enter_context(open_match(sim.toy, record, **manner))
        sim.table.observers.append(lines := Lines())
        for pause_ms in range(1000, 15_000, 2000):
            sim.wait(3333).tap("menu").wait(pause_ms).tap("pad0").tap("menu").tap("pad0")
            sim.menu("Undo").wait(2222).tap("pad0")
            recorder_of(sim.table).save_minute(lambda path, warning: None)
    assert {line.get("move", "").split(" ")[0] for line in lines} == {"hit", "late", ""}
    midway = 0
    for path in manner["capture"], *saved_captures(tmp_path):
        with open_capture(path, rules=Quick, warn=pytest.fail) as playback:
            playback.table.observers.append(comparison := ReplayComparison(playback))
            playback.table.run()
            assert comparison.report() == []
            midway += bool(playback.capture.start.midway)
    assert midway > 1


def test_an_untimed_match_gives_captures_no_state_that_older_versions_lack(tmp_path):
    sim = SimTable(tmp_path)
    clock, scene = Snapshot(sim.table.clock), sim.table.controls.scene
    assert len(scene) == 9  # older versions build it from exactly these fields
    assert sim.tap("select").tap("menu").wait(1000).table.controls.menus
    assert clock.save() == {}
    assert not sim.choose("Undo").table.controls.menus
    assert clock.save() == {}
