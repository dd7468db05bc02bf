"""Chromium and Firefox behind one small interface. Playwright cannot drive a stock Firefox, so Marionette does."""

import shutil
import socket
from contextlib import contextmanager

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Runs a condition until it holds, for the page answers some events a frame later.
UNTIL = """new Promise((done) => {
  const $ = (selector) => document.querySelector(selector), box = (selector) => $(selector).getBoundingClientRect();
  const seen = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const poll = (left) => {
    let value = false;
    try { value = (%s); } catch {}
    value || !left ? done(value) : setTimeout(poll, 50, left - 1);
  };
  poll(200);
})"""


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]} on PATH")


class Tab:
    def until(self, condition):
        """The value of some JavaScript, as soon as it is truthy. It may use $, box and seen."""
        return self.evaluate(UNTIL % condition)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page
        self.go, self.evaluate, self.press = page.goto, page.evaluate, page.keyboard.press

    def click(self, selector):
        self.page.locator(selector).first.click()

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": 700})


class FirefoxTab(Tab):
    def __init__(self, client):
        self.client = client
        self.go = client.navigate

    def evaluate(self, expression):
        return self.client.execute_script(f"return {expression}", sandbox=None)

    def press(self, key):
        from marionette_driver.keys import Keys

        self.client.actions.sequence("key", "keyboard").send_keys(getattr(Keys, key.upper())).perform()

    def click(self, selector):
        element = self.client.find_element("css selector", selector)
        self.client.execute_script("arguments[0].scrollIntoView({block: 'center'})", [element])
        element.click()

    def resize(self, width):
        self.client.set_window_rect(width=width, height=800)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@contextmanager
def firefox(folder):
    path = program("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    client = Marionette(bin=path, port=port, headless=True, workspace=str(folder), gecko_log=str(folder))
    try:
        client.start_session()
        yield client
    finally:
        client.instance.close(clean=True)
        client.cleanup()
