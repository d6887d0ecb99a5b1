"""The marking page in Chromium, served or as a packet."""

import contextlib
import os
import re
import subprocess
import sys

from playwright.sync_api import sync_playwright

from tests.support.browser import FLAGS


@contextlib.contextmanager
def served(out, *options):
    """The address of `textcat mark`, for a user whose Jupyter settings would drop the token."""
    home = out.with_name("jupyter")
    home.mkdir(exist_ok=True)
    (home / "jupyter_server_config.py").write_text("c.IdentityProvider.token = ''")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR")
    command = [sys.executable, "-m", "textcat_exercises", "mark", out, "--no-browser", "--port=0"]
    environment = os.environ | dict.fromkeys(folders, str(home))
    with subprocess.Popen(
        [*command, "--marker=prof", *options], env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/mark\?token=\w+", server.stdout.readline())[0]
        finally:
            server.terminate()
            server.communicate()


@contextlib.contextmanager
def laptops(chromium):
    """Yields a function that makes a browser profile. No page may have an error, or go outside."""
    faults = []

    def laptop():
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        context.set_default_timeout(120_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: _is_local(request.url) or faults.append(request.url))
        return context

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield laptop
    assert not faults


def _is_local(address):
    return address.startswith(("http://127.0.0.1:", "file:", "data:", "blob:"))


def opened(laptop, address):
    page = laptop.new_page()
    page.goto(address)
    return settled(page)


def settled(page):
    """The answer is shown, and every mark is stored."""
    page.wait_for_selector("body[aria-busy=false]")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settled(page)


def go_to(page, name, question=None):
    if question:
        value = page.locator("#questions option", has_text=question).first.text_content()
        page.select_option("#questions", label=value)
    press(page, "/")
    page.keyboard.type(name)
    press(page, "Enter")


def student(page):
    return page.inner_text("#name").rpartition(" (")[2].rstrip(")")
