"""The pages of diff, check and compat."""

import pytest
from browsing import ENTER, ESCAPE, MARKUP
from harness import Sigtrail, changes_of, write_files
from stored import HEADER, function, snapshot

OLD = """
typedef struct { int width; int clock; long total; } Device;
int device_query(Device *device);
int stream_open(int flags);
void legacy_reset(void);
"""
NEW = """
typedef struct { int width; int total; } Device;
int device_query(Device *device);
int stream_open(int flags, int priority);
void fresh_start(long seed);
"""


def write_report(sigtrail, *arguments):
    sigtrail.run(*arguments, "--format", "html", "-o", "report.html")
    return sigtrail.folder / "report.html"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    broken = "#error not for this platform\n"
    return Sigtrail(write_files(folder, {"old/a.h": OLD, "new/a.h": NEW, "new/b.h": broken}))


@pytest.fixture(scope="module")
def report(program):
    return write_report(program, "diff", "old", "new")


def test_verdict_evidence_and_gaps_come_before_ranked_causes(browser, report):
    browser.open(report)
    assert "ABI break" in browser.find("#verdict strong").text
    assert "headers" in browser.find("#evidence").text
    assert "b.h" in browser.find("#gaps").text
    severities = browser.texts(".card .tag")
    assert (severities[0], severities[-1]) == ("abi-break", "compatible")
    assert browser.evaluate("performance.getEntriesByType('resource')") == []


def test_search_marks_the_difference_and_can_be_shared(browser, report):
    browser.open(report)
    browser.search("STREAM priority")
    assert browser.names() == ["stream_open"]
    assert browser.texts(".side.old") == ["int stream_open(int flags)"]
    assert browser.texts("ins") == [", int priority"]
    browser.visit(browser.driver.current_url)
    assert browser.names() == ["stream_open"]
    browser.search("absent")
    assert (browser.names(), browser.texts("#tally")) == ([], ["No change matches."])


def test_filters(browser, report):
    browser.open(report)
    everything = browser.names()
    browser.find(".chip.compatible").click()
    assert "fresh_start" in browser.names()
    assert set(browser.texts(".card .tag")) == {"compatible"}
    browser.find(".chip.compatible").click()
    assert browser.names() == everything
    browser.find("option[value=field-removed]").click()
    assert browser.texts(".finding") == ["field-removed"]
    assert browser.texts(".side.old") == ["int clock"]


def test_byte_maps_are_to_scale(browser, report):
    browser.open(report, "#q=Device.clock")
    assert browser.texts(".maps h4") == [
        "Old: 16 bytes, aligned to 8",
        "New: 8 bytes, aligned to 4",
    ]
    assert browser.texts(".field.changed") == ["total", "total"]
    width, clock, total = (
        browser.find(f".field.{fate}").rect for fate in ("unchanged", "removed", "changed")
    )
    assert clock["x"] == pytest.approx(width["x"] + width["width"], abs=1)
    assert total["width"] == pytest.approx(2 * clock["width"], abs=2)


def test_a_finding_is_linked_by_its_id(browser, program, report):
    (change,) = changes_of(program.json("diff", "old", "new"), "fresh_start")
    browser.open(report, f"#finding={change['id']}")
    assert "fresh_start" in browser.find(".target").text
    assert browser.is_in_sight(".target")
    browser.open(report, "#finding=gone")
    assert "not in this report" in browser.find("#tally").text


def test_keyboard(browser, report):
    browser.open(report)
    first, second = browser.names()[:2]
    browser.press("/")
    browser.press(f"legacy{ENTER}")
    assert browser.texts(":focus .name") == ["legacy_reset"]
    for keys in ("/", ESCAPE, ENTER, "j"):
        browser.press(keys)
    assert browser.texts(":focus .name") == [second]
    browser.press("k")
    browser.press(ENTER)
    assert first in browser.texts(".card:not([open]) .name")


def test_the_focus_stays_near_a_button_that_goes(browser, sigtrail):
    fields = "".join(f"int field_{number};" for number in range(110))
    parameters = "".join(f"int parameter_{number}, " for number in range(12))
    for side, last in ("old", "int"), ("new", "long"):
        source = f"struct Big {{ {fields} {last} z; }}; void wide({parameters}{last} z);"
        write_files(sigtrail.folder / side, {"a.h": source})
    browser.open(write_report(sigtrail, "diff", "old", "new"))
    browser.find(".elided").send_keys(ENTER)
    assert "parameter_1" in browser.texts(":focus")[0]
    browser.find(".layout summary").click()
    browser.driver.execute_async_script("setTimeout(arguments[0])")  # until it is drawn
    browser.find(".layout .next").send_keys(ENTER)
    assert "long z" in browser.texts(":focus")[0]


def test_a_toolbar_of_two_rows_hides_no_result(browser, report):
    browser.resize(720)
    browser.open(report)
    browser.evaluate("document.body.style.paddingBottom = '2000px', scrollTo(0, 2000)")
    browser.evaluate("arguments[0].click()", browser.find(".chip"))
    toolbar, card = (browser.find(part).rect for part in (".toolbar", ".card"))
    assert 0 < toolbar["y"] + toolbar["height"] <= card["y"]


def test_phone_and_dark(browser, report):
    browser.resize(360)
    browser.open(report)
    assert not browser.scrolls_sideways()
    background = "getComputedStyle(document.body).backgroundColor"
    before = browser.evaluate(background)
    browser.find("#theme").click()
    assert browser.evaluate(background) != before


def test_markup_stays_text(browser, sigtrail):
    files = {
        "old/demo/__init__.py": f'def load(mode="{MARKUP}"): pass\n',
        "new/demo/__init__.py": 'def load(mode="plain"): pass\n',
        "new/<img src=y>.h": "#error <img src=z>\n",
    }
    write_files(sigtrail.folder, files)
    browser.open(write_report(sigtrail, "diff", "old", "new"))
    assert MARKUP in "".join(browser.texts(".side.old"))
    assert browser.texts("img") == []

    old = snapshot(sigtrail, "<img>", HEADER, function(f'"{MARKUP}"'), function("kept"))
    new = snapshot(sigtrail, "2", HEADER, function("kept"))
    browser.open(write_report(sigtrail, "diff", old, new))
    assert browser.names() == [MARKUP]
    assert "demo <img>" in browser.find("h1").text
    assert browser.texts("img") == []


def test_50000_changes_stay_reachable_in_a_small_document(browser, sigtrail):
    names = [f"call_{number:05}" for number in range(50000)]
    old = snapshot(sigtrail, "1", HEADER, *map(function, names))
    new = snapshot(sigtrail, "2", HEADER, *(function(name, "double") for name in names))
    browser.open(write_report(sigtrail, "diff", old, new))
    assert "50,000 changes" in browser.find("#tally").text
    assert browser.evaluate("document.querySelectorAll('*').length") < 3000
    browser.search("49999")
    assert "call_49999" in browser.find("#causes").text
    browser.visit(browser.find("a.finding").get_attribute("href"))
    assert "call_49999" in browser.find(".target").text
    assert browser.is_in_sight(".target")


def test_check_shows_its_status_and_accepted_changes(browser, sigtrail):
    accept = "accept:\n  - name: legacy_*\n    reason: Nobody calls <it>\n"
    write_files(sigtrail.folder, {"old/a.h": OLD, "new/a.h": NEW, ".sigtrail.yml": accept})
    browser.open(write_report(sigtrail, "check", "--baseline", "old", "new"), "#show=accepted")
    assert browser.find("#gate h2").text.startswith("Check failed")
    assert "\n    reason:" in browser.find("#gate pre").text
    assert browser.names() == ["legacy_reset"]
    assert browser.texts("dd.accepted") == ["Nobody calls <it>"]

    write_files(sigtrail.folder, {"new/a.h": OLD.replace("void legacy_reset(void);", "")})
    browser.open(write_report(sigtrail, "check", "--baseline", "old", "new"))
    assert browser.find("#gate h2").text.startswith("Check passed")
    assert browser.texts("#verdict strong, .counts .accepted") == ["Accepted changes", "1 accepted"]


def test_compat_names_the_blocker(browser, sigtrail):
    files = {
        "1/demo/__init__.py": "def load(path): pass\n",
        "2/demo/__init__.py": "def load(path, lazy=False): pass\n",
        "app/<img>.py": "import demo\ndemo.load('a', lazy=True)\n",
    }
    write_files(sigtrail.folder, files)
    for version in "12":
        sigtrail.run("add", version, "--package", "demo", "--version", version, status=0)
    browser.open(write_report(sigtrail, "compat", "app"))
    assert browser.find("#verdict.risk").text == "Works with only some versions of demo"
    assert "Require demo==2" in browser.texts(".banner")[1]
    (row,) = browser.texts("tbody tr")
    assert "lazy" in row and "<img>.py:2" in row


def test_a_failing_run_opens_with_its_failure(browser, sigtrail):
    uses = "import able, demo\nable.f()\ndef run():\n demo.load()\n demo.load()\n"
    files = {"able/able/__init__.py": "def f(): pass", "app/app.py": uses}
    files |= {"1/demo/__init__.py": "def load(): pass", "2/demo/__init__.py": "def save(): pass"}
    write_files(sigtrail.folder, files)
    for folder, package, version in (("able", "able", "1"), ("1", "demo", "1"), ("2", "demo", "2")):
        sigtrail.run("add", folder, "--package", package, "--version", version, status=0)
    browser.open(write_report(sigtrail, "compat", "app", "--against=able@1", "--against=demo@2"))
    assert browser.find(".banner").text == browser.find(".abi-break").text == "Fails with demo 2"
    assert [text.split()[0] for text in browser.texts("h2")] == ["demo", "able"]
    (row,) = browser.texts("tbody tr")
    assert row.startswith("call") and "app.py:4 and 1 other place" in row
