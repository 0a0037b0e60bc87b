"""The repair bench's page in a real browser, against the real command."""

import pytest
from playwright.sync_api import expect

from support.pages import bench
from support.repairs import JAMMED, a_failure, repaired, store
from support.stations import PageStation, scan

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)


class RepairPage(PageStation):
    command = "repair"


def test_a_repairer_works_through_units_with_or_without_a_mouse(browser):
    with bench(kind=RepairPage) as running, browser.new_context() as context:
        many = a_failure("<b>A", findings=(JAMMED,) * 5)
        store(running.data_dir, many, a_failure("1"), a_failure("C"))
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.set_viewport_size({"width": 800, "height": 480})
        page.goto(running.url)
        serial, confirmed = page.locator("#serial"), page.locator("#confirmed")
        expect(page.locator("#scan")).to_be_visible()

        scan(page, "<b>A")
        expect(serial).to_have_text("<b>A")
        last = page.locator("#findings button").last
        expect(last).not_to_be_in_viewport()
        for _ in range(6):
            page.keyboard.press("PageDown")
        expect(last).to_be_in_viewport(ratio=1)
        scan(page, "+2 Cold joint")
        expect(confirmed).to_contain_text("Recorded for <b>A: expander.")

        page.locator("#no-fault").focus()  # the scan's Enter must not press it
        scan(page, "1")
        expect(serial).to_have_text("1")
        expect(confirmed).to_be_hidden()
        page.locator("#note").focus()
        scan(page, "C", "Tab")
        expect(serial).to_have_text("C")

        page.set_viewport_size({"width": 320, "height": 568})
        page.locator("#no-fault").dblclick()
        page.get_by_role("button", name="Undo").click()
        expect(confirmed).to_contain_text("Withdrawn from C: No fault found.")
        page.locator("#note").fill("Cracked")
        page.get_by_text("Another part", exact=True).click()
        page.get_by_role("button", name="buzzer").click()
        expect(confirmed).to_contain_text("Recorded for C: buzzer.")
        assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")

        scan(page, "UNKNOWN")
        expect(page.locator("#notice")).to_contain_text("There is no test of UNKNOWN")
        scan(page, "+1")
        expect(page.locator("#notice")).to_contain_text("Nothing was recorded")
        expected = [("<b>A", "expander", "Cold joint"), ("C", "buzzer", "Cracked")]
        assert (repaired(running.data_dir), errors) == (expected, [])
