"""What a reader does with a page."""

import time

ENTER, ESCAPE = "\ue007", "\ue00c"

# Tries to leave a script element, an attribute and the page's template.
MARKUP = "</script><img src=x onerror=alert(1)>'&amp;<!--{{script}}"


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path, fragment=""):
        self.visit(path.as_uri() + fragment)

    def visit(self, address):
        """Loads the page afresh, even if only the fragment differs."""
        self.driver.get("about:blank")
        self.driver.get(address)

    def resize(self, width):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.evaluate(
            "[...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector
        )

    def names(self):
        """The headings of the cards."""
        return self.texts(".card .name")

    def press(self, keys):
        self.driver.switch_to.active_element.send_keys(keys)

    def search(self, text):
        self.find("#query").send_keys(ESCAPE + text)
        self.wait_for_results()

    def wait_for_results(self):
        deadline = time.monotonic() + 60
        while self.texts("[aria-busy=true]"):
            assert time.monotonic() < deadline, "the search never ended"

    def is_in_sight(self, selector):
        box = self.evaluate("arguments[0].getBoundingClientRect()", self.find(selector))
        return 0 <= box["top"] < self.evaluate("innerHeight")

    def scrolls_sideways(self):
        return self.evaluate("document.documentElement.scrollWidth > innerWidth")

    def errors(self):
        """Those since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
