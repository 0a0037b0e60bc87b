"""What a child who cannot read gets from the simulated glass and buzzer."""

import re
import runpy
from itertools import combinations, pairwise

import pytest

from support.package import ROOT
from support.toys import SimTable
from tablewire.drivers.core.framebuffer import inverse
from tablewire.drivers.core.readback import read_screen
from tablewire.firmware_bridge.display.icons import PIPS, picture_of, pictures, sign_names
from tablewire.firmware_bridge.display.render import render
from tablewire.firmware_bridge.display.scene import Scene, Signs
from tablewire.firmware_bridge.play.output.tunes import SIGN_TUNES, TUNES, sign_tune
from tablewire.games.core import Ask, Game, Prompt, Result, Together, View
from tablewire.games.core.turns import mover

SEATS = ("P1", "P2", "P3", "P4")
COLOURS = ("red", "orange", "yellow", "green", "blue", "purple")
MATCHES = [
    ("watch-your-step", 2, {"tiles": 4}),
    ("woodpecker", 4, {"tree_height": 3}),
    ("snug-as-a-bug", 2, {"level": 2}),
    ("snug-as-a-bug", 1, {"level": 3, "stink_bugs": 1}),
    ("busy-busy-builder", 2, {}),
    ("snakes-in-the-grass", 3, {"target": 4}),
    ("that-darn-goat", 4, {"bites": 1}),
]


def unit_file(folder, more):
    (folder / "toy.toml").write_text(f'include = "console"\n{more}', encoding="utf-8")
    return folder / "toy.toml"


def shows(frame, sign, lit=False):
    upper, lower = (inverse(half) if lit else half for half in picture_of(sign))
    starts = (found.start() for found in re.finditer(b"(?=%b)" % re.escape(upper), frame))
    return any(frame[at + 128 : at + 144] == lower for at in starts)


def listen(toy):
    """The tunes, as pitches and lengths, that sound until the buzzer has been still for a while."""
    buzzer, tunes = toy.parts["buzzer"], [[]]
    while toy.wait(250).parts["buzzer"].hz or (
        buzzer.heard and toy.now_us - buzzer.heard[-1][0] < 350_000
    ):
        pass
    for (start_us, hz), (end_us, _) in pairwise(buzzer.heard):
        if hz:
            tunes[-1].append((hz, (end_us - start_us) / 1000))
        elif end_us - start_us > 155_000:
            tunes.append([])
    buzzer.heard.clear()
    return [name_of(tune) for tune in tunes if tune]


def name_of(heard):
    """Only a whole tune that was written for its name counts, so no fall-back does."""
    for name, tune in (TUNES | {sign: sign_tune(sign) for sign in sign_names()}).items():
        notes = [note for note in tune if note[0]]
        if [hz for hz, _ in notes] == [hz for hz, _ in heard] and all(
            abs(want[1] - got[1]) < 10 for want, got in zip(notes, heard, strict=True)
        ):
            return name
    raise AssertionError(f"{heard} is cut short, or is no sign's tune")


def seat_of(turn):
    return None if isinstance(turn, Result | Together) or turn.seat is None else SEATS[turn.seat]


def came_up(match):
    """The colours, numbers and things that the last move names, by the rules and not the view."""
    game, state = match.game, match.state
    if game.id == "snug-as-a-bug" and match.move in game.spinner:
        counts = match.before.state.counts
        shown = game.spinner[match.move]
        shown = shown | {"eyes": f"{shown['eyes']}-eyes"}
        return [shown[counts]] if counts in shown else list(shown.values())
    if match.move == "go":
        return [state.colours[-1]]
    return [word for word in re.split("[ +]", match.move) if sign_tune(word) and word not in SEATS]


def check_choices(toy, frame):
    prompt = toy.table.controls.scene.prompt
    if prompt and len(prompt.choices) > 1:
        assert len(set(prompt.signs)) == len(prompt.choices)
        assert all(picture_of(sign) for signs in prompt.signs for sign in signs)
        assert all(shows(frame, sign) for sign in prompt.signs[0])


def check_position(toy, seat_before):
    match, frame = toy.table.match, toy.wait(100).parts["screen"].frame()
    view, turn, heard = match.view(None), match.turn, listen(toy)
    if isinstance(turn, Result):
        end = "win" if turn.winners else "lose"
        team = match.game.cooperative and (match.game.seats > 1 or not turn.winners)
        seats = [] if team else [SEATS[seat] for seat in turn.winners]
        assert shows(frame, end)
        assert heard[-1 - len(seats) :] == [end, *seats]
    else:
        seats = [seat for seat in [seat_of(turn) or (not match.asks and seat_before)] if seat]
        assert view.task
        assert all(shows(frame, sign) for sign in view.task)
        assert [each for each in heard if each in SEATS] == [s for s in seats if s != seat_before]
        check_choices(toy, frame)
    assert [seat for seat in SEATS if shows(frame, seat, lit=True)] == seats
    assert seats or shows(frame, "everyone", lit=True)
    for sign in came_up(match):
        assert shows(frame, sign)
        assert sign in heard
    assert all(shows(frame, sign) for sign in view.signs)
    outcomes = [sign for sign in view.signs if sign not in SEATS]
    if view.cue and match.n:
        assert outcomes or came_up(match)
    assert all(sign in heard for sign in outcomes if sign != "safe" or not isinstance(turn, Result))


def check_match(folder, game, players, options, seed, height=64, referee=False):
    unit = unit_file(folder, f"parts.screen.height = {height}")
    toy = SimTable(folder, game, unit, ("human",) * players, seed, referee=referee, **options)
    table, seat, cues = toy.table, None, {}
    while True:
        match = table.match
        if game != "woodpecker" or match.state.phase != "countdown":
            check_position(toy, seat)
        else:
            toy.wait(2500).parts["buzzer"].heard.clear()
        view = match.view(None)
        if view.signs:  # good news never looks like bad
            assert cues.setdefault(view.signs, view.cue) == view.cue
        if isinstance(match.turn, Result):
            return
        seat = seat_of(match.turn) or (None if match.asks else seat)
        turn, move = table.bots.suggestion(table.turns(of_people=True))
        assert table.play(mover(turn), move)


@pytest.mark.parametrize(("game", "players", "options"), MATCHES)
def test_every_turn_colour_and_outcome_is_seen_and_heard(tmp_path, game, players, options):
    check_match(tmp_path, game, players, options, seed=3)


@pytest.mark.parametrize(("game", "players", "options"), MATCHES)
def test_so_it_is_on_a_short_screen_beside_real_pieces(tmp_path, game, players, options):
    check_match(tmp_path, game, players, options, seed=1, height=32, referee=True)


def contour(tune):
    pitches = [hz for hz, _ in tune if hz]
    return [(after > before) - (after < before) for before, after in pairwise(pitches)]


def rhythm(tune):
    lengths = [length_ms for hz, length_ms in tune if hz]
    return [length_ms >= 2 * min(lengths) for length_ms in lengths]


def test_no_two_tunes_are_the_same_but_for_pitch_or_pace():
    cues = {
        cue: TUNES[cue]
        for cue in ("safe", "poop", "good", "bad", "win", "lose", "refused", "undo", "trouble")
    }
    tunes = cues | {sign: sign_tune(sign) for sign in SIGN_TUNES}
    shapes = {name: (contour(tune), rhythm(tune)) for name, tune in tunes.items()}
    assert [(a, b) for a, b in combinations(shapes, 2) if shapes[a] == shapes[b]] == []


@pytest.mark.parametrize("shape", [contour, rhythm])
def test_seats_and_colours_differ_in_both_contour_and_rhythm(shape):
    pairs = combinations(SEATS + COLOURS, 2)
    assert [(a, b) for a, b in pairs if shape(sign_tune(a)) == shape(sign_tune(b))] == []


def test_no_two_pictures_are_alike():
    bits = {
        name: int.from_bytes(b"".join(picture_of(name)))
        for name in [*sign_names(), *pictures()]
        if name not in PIPS
    }
    apart = {(a, b): (bits[a] ^ bits[b]).bit_count() for a, b in combinations(bits, 2)}
    assert [pair for pair, pixels in apart.items() if pixels < 24] == []
    assert min(apart[pair] for pair in apart if {*pair} <= {*SEATS, *COLOURS}) >= 48


@pytest.mark.parametrize("number", range(1, 13))
def test_a_number_is_that_many_pips_and_beeps(number):
    columns = [upper | lower << 8 for upper, lower in zip(*picture_of(str(number)), strict=True)]
    dark = {(x, y) for x in range(1, 14) for y in range(1, 15) if not columns[x] >> y & 1}
    corners = [(x, y) for x, y in dark if not dark & {(x - 1, y), (x, y - 1)}]
    assert len(corners) == number == sum(bool(hz) for hz, _ in sign_tune(str(number)))


def test_no_picture_is_read_as_text_and_a_sign_without_one_is_spelt():
    for sign in sign_names():
        assert not read_screen(render(Scene("", signs=Signs((sign,), (sign,), ())))).strip()
    assert read_screen(render(Scene("", signs=Signs((), ("pink",), ())))).split() == ["pi", "nk"]


def test_a_short_screen_keeps_the_pictures_while_its_words_turn(tmp_path):
    toy = SimTable(tmp_path, "busy-busy-builder", unit_file(tmp_path, "parts.screen.height = 32"))
    words = ""
    for _ in range(12):
        assert shows(toy.parts["screen"].frame(), "P1", lit=True)
        words += toy.wait(3000).screen
    assert all(text in words for text in ("Push to go", "Player 1", "Belt:box"))


def test_moves_in_quick_succession_are_all_heard_whole(tmp_path):
    toy = SimTable(tmp_path, "that-darn-goat", "console", referee=True)
    toy.table.play(None, "blue")
    toy.wait(100).table.play(0, "apple")
    assert listen(toy) == ["P1", "blue", "bite", "apple", "P2"]


def test_the_sound_never_falls_far_behind(tmp_path):
    toy = SimTable(tmp_path)
    for _ in range(50):
        toy.table.notice("No.")
    toy.wait(4000).parts["buzzer"].heard.clear()
    assert listen(toy) == []


def test_a_refusal_keeps_the_colour_in_sight(tmp_path):
    toy = SimTable(tmp_path, "snug-as-a-bug", "console", referee=True)
    toy.table.play(None, "colour")
    toy.table.play(None, "5")
    listen(toy)
    toy.tap("select")
    assert listen(toy) == ["refused"]
    assert all(shows(toy.parts["screen"].frame(), sign) for sign in ("refused", "blue"))


@pytest.mark.parametrize("muted", [False, True])
def test_a_unit_keeps_its_outcomes_and_may_give_a_sign_one(tmp_path, muted):
    outputs = "".join(
        f'parts.{name} = {{ kind = "output", pin = {pin} }}\n'
        for name, pin in [("motor", 5), ("lamp", 6)]
    )
    outcomes = (
        'outcomes.spin.pulse_ms.motor = 50\noutcomes.red = { tune = "A4", pulse_ms.lamp = 50 }'
    )
    unit = unit_file(tmp_path, outputs + outcomes)
    toy = SimTable(tmp_path, "woodpecker", unit, referee=True)
    toy.wait(1000).parts["buzzer"].heard.clear()
    assert not toy.parts["motor"].changes  # the picture of the spinner is not the cue
    toy.toy.muted = muted
    toy.table.play(None, "red")
    assert [hz for _, hz in toy.wait(1000).parts["buzzer"].heard] == ([] if muted else [440, None])
    assert len(toy.parts["motor"].changes) == len(toy.parts["lamp"].changes) == 2


class SecretColour(Game):
    id = title = "secret-colour"
    players = (2, 2)

    def start(self):
        return "red"

    def turn(self, colour):
        return Ask(0, "Which?", ("a", "b"), lambda colour, move: colour, private=True)

    def view(self, colour, seat):
        return View((), signs=(colour,) if seat == 0 else (), task=("ask",))

    def prompt(self, colour, turn, picks):
        return None if picks else Prompt("Which?", turn.moves, signs=((colour,), ("blue",)))


def test_a_plug_in_has_the_same_signs_and_its_secret_is_never_sounded(tmp_path):
    toy = SimTable(tmp_path, SecretColour, "console")
    assert listen(toy) == ["P1"]
    assert not shows(toy.parts["screen"].frame(), "red")
    toy.parts["look"].press()
    assert listen(toy) == []
    assert shows(toy.parts["screen"].frame(), "red")


def test_the_printable_key_is_up_to_date():
    key = runpy.run_path(str(ROOT / "scripts/sign_key.py"))["key"]()
    assert (ROOT / "docs/pictures/signs.svg").read_text(encoding="utf-8").strip() == key
