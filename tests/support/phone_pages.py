"""The seats' pages on a small touch screen, in a real browser."""

from contextlib import ExitStack

import pytest

from support.pages import wait_until
from tablewire.games.core import Chance


@pytest.fixture
def phone(browser):
    """Opens an address. No script may fail there, nor open a dialog.

    Each page has its own window, since Chromium may draw a tab behind another only once a second.
    """
    errors = []

    def open_page(url):
        page = browser.new_page(viewport={"width": 360, "height": 700}, has_touch=True)
        pages.enter_context(page)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda each: (errors.append(each.message), each.dismiss()))
        page.goto(url)
        return page

    with ExitStack() as pages:
        yield open_page
    assert not errors


@pytest.fixture
def phones(phone):
    """Opens the first seats' pages and then the table's."""
    return lambda running, seats: [
        phone(url) for url in (*map(running.seat_url, range(seats)), running.table_url)
    ]


def tap(page, name):
    """A picture's buttons also rest for a moment, which Playwright does not see."""
    button = page.get_by_role("button", name=name, exact=True)
    wait_until(lambda: button.evaluate("element => !element.disabled"))
    button.tap()


def type_line(page, line):
    page.get_by_label("Your answer").fill(line)
    page.keyboard.press("Enter")


def dealt(match):
    while isinstance(match.turn, Chance):
        match = match.play(None, match.drawn())
    return match
