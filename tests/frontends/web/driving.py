"""Steps that many tests of the page take."""

from playwright.sync_api import expect

PHONE = {"width": 380, "height": 700}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def confirm(page, name, reason="", within=None):
    """Press a button, and answer its dialog."""
    button(within or page, name).click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill(reason)
    button(dialog, name).click()
    expect(dialog).to_be_hidden()


def text_area(page):
    return page.get_by_role("textbox", name="Text", exact=True)


def toast(page):
    return page.locator(".toast")
