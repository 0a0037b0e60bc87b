"""The players' names, and the seats that stay taken."""

import json

import pytest
from playwright.sync_api import expect

from support.pages import bench
from support.phones import Phones
from tablewire.firmware_bridge.play.input.menus import NextMatch
from tablewire.firmware_bridge.play.output.names import named, named_where_it_fits
from tablewire.firmware_bridge.play.output.spoken import spoken
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.ui.web.seat_names import with_names
from tablewire.firmware_bridge.ui.web.site import LastPorts, Site, listen

NAMES = "Ann", "", r"\1 <b>"
PLAY = "play", "watch-your-step", "--sim", "--seed", 1


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Player 1 beats P2 and P3's bot.", r"Ann beats P2 and \1 <b>'s bot."),
        ("P1+2 win!", "Ann and Player 2 win!"),
        (spoken("P1+2 win!"), "Ann and Player 2 win!"),
        ("MP1, P10, P0, P1a, P1+2", "MP1, P10, P0, P1a, Ann and Player 2"),
    ],
)
def test_a_name_takes_the_place_of_its_seat_and_of_nothing_else(text, shown):
    assert named(text, NAMES) == shown


def test_the_toys_screen_has_a_name_only_if_it_fits_and_the_font_has_it():
    assert named_where_it_fits("Player 1", ["Zoë"]) == "Zoë"
    assert named_where_it_fits("Player 1", ["花子"]) == "Player 1"
    assert named_where_it_fits("P1 discards Q.", ["Bartholomew"]) == "P1 discards Q."


def test_what_a_page_sends_back_keeps_the_seats_number():
    group = {"label": "Player 1's pawn", "choice": "P1", "key": "P1", "shapes": [{"text": "P1"}]}
    scene = {"panels": [group], "prompt": {"choices": ("P1", "P2"), "labels": ()}}
    assert with_names(scene, ("", "")) == scene
    assert with_names(scene, ["Ann"]) == {
        "panels": [group | {"label": "Ann's pawn", "shapes": [{"text": "Ann"}]}],
        "prompt": {"choices": ("P1", "P2"), "labels": ["Ann", "P2"]},
        "names": ["Ann"],
    }


def resumed(phones):
    record = phones.table.record
    return MatchRecord.resume(phones.journal, type(record.game), record.id)


@pytest.mark.slow
def test_a_name_reaches_the_pages_and_the_screen_and_outlasts_undo_and_the_match(tmp_path, mocker):
    phones = Phones(tmp_path, "watch-your-step")
    phones.pick(0, phones.prompt(0)["choices"][0])
    render = mocker.patch(
        "tablewire.firmware_bridge.play.output.presenter.render", return_value=bytes(1024)
    )
    phones.send(0, {"type": "name", "text": "  Ann "})
    phones.table.undo()
    phones.wait(0)
    assert render.call_args.args[0].title == "Ann"
    assert phones.last(None)["names"] == ["Ann", ""]
    assert "Player 1" not in json.dumps(phones.last(1))

    for bad, why in (
        ("ANN", "both"),
        ("P1", "'P1'"),
        ("x" * 13, "12"),
        ("\x1b", "invis"),
        (1, "set"),
    ):
        phones.send(1, {"type": "name", "text": bad})
        assert why in phones.last(1, "refused")["text"]
    assert resumed(phones).names == ("Ann", "")
    NextMatch(phones.table).start()
    after = resumed(phones.wait(0))
    assert (after.id, after.names, after.taken) == ("m2", ("Ann", ""), {0, 1})


def test_a_seat_that_played_at_the_toy_stays_taken_until_the_menu_frees_it(tmp_path):
    phones = Phones(tmp_path, "watch-your-step", joined=[None])
    table = phones.table
    table.play(0, table.match.asks[0].moves[0])
    assert resumed(phones).taken == {0}
    table.go_back()
    for label in "Help, sound, quit", "Free a seat", "Player 1":
        table.choose([name for name, _ in table.controls.menus[-1].items].index(label))
    assert [code["seat"] for code in phones.wait(0).last(None)["codes"]] == [0, 1]
    assert resumed(phones).taken == set()


@pytest.mark.slow
def test_resume_passes_over_a_match_with_no_players_move_and_says_which(cli):
    cli(*PLAY, "--names", "Ann,Bo", typed="1a\n")
    cli(*PLAY, typed="")
    again = cli(*PLAY, "--resume", typed="")
    assert "Resuming match m1 after move" in again.stderr
    assert "Ann: " in again.stderr or "Bo: " in again.stderr
    assert "3 names for 2" in cli(*PLAY, "--names", "A,B,C").stderr


@pytest.mark.slow
def test_the_terminal_names_the_winner(cli):
    printed = cli(*PLAY, "--auto", "--set", "tiles=2", "--names", "Ann,Bo").stdout
    assert "Ann wins!" in printed or "Bo wins!" in printed
    assert "Player" not in printed


def test_the_last_port_comes_first_and_a_resumed_match_keeps_its_seats_on_another(tmp_path):
    def serve(*, resume):
        ports = LastPorts(tmp_path, "switch")
        with ports.listen("127.0.0.1", 0, try_last=True) as listener:
            return ports.keep(Site.of(listener, "127.0.0.1", b"secret"), same_seats=resume)

    first = serve(resume=False)
    assert serve(resume=False).url("seat/0") == first.url("seat/0")
    with listen("127.0.0.1", first.port):
        moved = serve(resume=True)
    assert moved.port != first.port and moved.token("bench") != first.token("bench")
    assert moved.admits("seat/0", first.token("seat/0"))
    with listen("127.0.0.1", moved.port), listen("127.0.0.1", first.port):
        assert not serve(resume=False).admits("seat/0", first.token("seat/0"))


@pytest.mark.slow
def test_a_sleeping_phone_keeps_its_name_and_seat_until_the_bench_frees_it(browser):
    expect.set_options(timeout=60_000)
    with bench("console", "--sim", "--game", "switch") as running, browser.new_context() as pages:
        phone, address = pages.new_page(), running.seat_url(1)
        phone.goto(address)
        phone.get_by_text("Add my name").click()
        phone.get_by_label("Your name").fill("<b>Bo</b>")
        phone.get_by_role("button", name="Save name").click()
        expect(phone.locator("#who")).to_contain_text("<b>Bo</b>")
        phone.close()

        running.stop()
        running.start("--resume")
        assert running.seat_url(1) == address and "Resuming match m1" in running.errors()
        table, owner = pages.new_page(), pages.new_page()
        table.goto(running.table_url)
        expect(table.locator("a.code")).to_have_text(["Player 1"])
        owner.goto(running.url)
        owner.get_by_role("button", name="QR codes").click()
        owner.get_by_role("button", name="Free <b>Bo</b>'s seat").click()
        expect(table.locator("a.code")).to_have_text(["Player 1", "<b>Bo</b>"])
