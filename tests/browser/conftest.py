"""One headless Chromium for the whole suite."""

import shutil
import socket

import pytest
from browsing import Browser


@pytest.fixture(scope="session")
def chromium():
    webdriver = pytest.importorskip("selenium.webdriver")
    driver_path = shutil.which("chromedriver") or pytest.skip("no chromedriver")
    try:
        socket.gethostbyname("localhost")
    except OSError:
        pytest.skip("Selenium needs localhost in /etc/hosts")
    options = webdriver.ChromeOptions()
    # Chromium's sandbox does not start as root, which is how containers run the tests.
    for flag in ("headless=new", "no-sandbox", "disable-dev-shm-usage", "disable-gpu"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    service = webdriver.chrome.service.Service(driver_path)
    with webdriver.Chrome(service=service, options=options) as driver:
        yield driver


@pytest.fixture
def browser(chromium):
    """Any error in a page's console fails the test."""
    browser = Browser(chromium)
    browser.resize(1200)
    yield browser
    assert browser.errors() == []
