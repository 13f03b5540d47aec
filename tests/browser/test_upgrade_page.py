"""The page of `diff STACK STACK`."""

import pytest
from browsing import MARKUP
from harness import Sigtrail, write_files
from upgrades import install_stack, make_upgrade


def write_page(sigtrail, *options):
    sigtrail.run("diff", "old", "new", *options, "--format", "html", "-o", "page.html")
    return sigtrail.folder / "page.html"


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    return Sigtrail(make_upgrade(tmp_path_factory.mktemp("upgrade")))


def test_the_decision_and_the_table_come_before_the_uses(browser, moved):
    browser.open(write_page(moved, "--used-by", "mine"))
    assert browser.find("#verdict strong").text == "No-go"
    tops = [browser.find(part).location["y"] for part in ("#verdict", "#packages", ".use", ".card")]
    assert tops == sorted(tops)
    assert browser.texts("#packages td:first-child")[0] == "gpu-runtime was gpu-runtime-cu12"
    assert "Fix: from core.compat import legacy" in browser.texts(".use .fix")
    assert "mine/kernel.c:3" in browser.texts(".use .places code")
    browser.find(".use a").click()
    assert browser.is_in_sight(".row.target")
    browser.find(".use a").click()  # the address stays the same
    assert browser.texts(".row.target :focus")
    browser.resize(390)
    assert not browser.scrolls_sideways()


def test_a_row_of_the_table_leads_to_the_changes_of_its_package(browser, moved):
    browser.open(write_page(moved))
    assert browser.find("#verdict strong").text == "No-go until reviewed"
    assert {"core 1.0 → 2.0", "dropped 0.3, removed"} <= set(browser.texts(".owner"))
    browser.find("#packages a").click()
    assert browser.names() == ["gpu_reset"]
    browser.search("core")
    assert browser.names() == []


def test_text_from_packages_and_paths_stays_text(browser, sigtrail):
    version, folder = MARKUP.replace("/", "").replace(" ", "_"), "<img src=x onerror=alert(1)>"
    install_stack(sigtrail.folder / "old", {f"a {version}": {"a.py": "x = 1"}, "b 1": {"b.py": ""}})
    install_stack(sigtrail.folder / "new", {"a 2": {"a.py": "y = 2"}, "b 1": {"b.py": ""}})
    write_files(sigtrail.folder / folder, {"main.py": "from a import x"})
    browser.open(write_page(sigtrail, "--used-by", folder))
    assert version in browser.texts("#packages td") and version in browser.find(".owner").text
    assert browser.texts(".places code") == [f"{folder}/main.py:1"]
    assert browser.texts("img") == []


def test_thousands_of_additions_are_left_to_the_page_of_their_package(browser, sigtrail):
    additions = "".join(f"def new_{n}(): pass\n" for n in range(2001))
    install_stack(sigtrail.folder / "old", {"a 1": {"a.py": "gone = 1"}, "b 1": {"b.py": ""}})
    install_stack(sigtrail.folder / "new", {"a 2": {"a.py": additions}, "b 1": {"b.py": ""}})
    browser.open(write_page(sigtrail))
    assert browser.names() == ["a.gone"] and "2,001 compatible" in browser.find(".owner").text
    browser.open(write_page(sigtrail, "--package", "a"))
    assert browser.names() == ["a.gone", "2,001 × function-added"]
