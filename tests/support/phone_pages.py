"""The seats' pages on a small touch screen, in a real browser."""

import pytest

from support.pages import wait_until
from tablewire.games.core import Chance


@pytest.fixture
def phone(browser):
    """Opens an address. No script may fail there, nor open a dialog."""
    context = browser.new_context(viewport={"width": 360, "height": 700}, has_touch=True)
    errors = []
    context.on("weberror", lambda each: errors.append(each.error))
    context.on("dialog", lambda each: (errors.append(each.message), each.dismiss()))

    def open_page(url):
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    context.close()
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
