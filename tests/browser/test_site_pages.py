"""The pages of site and when."""

import functools
import http.server
import threading

import pytest
from browsing import MARKUP
from harness import Sigtrail, write_files
from stored import HEADER, add, function

FILLER = [function(f"filler_{number:04}") for number in range(3000)]
TRAINER = """
class Trainer:
    def __init__(self, *, {}=None): pass
    def tokenizer(self): pass
def 计算(): pass
def größe(): pass
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    program = Sigtrail(tmp_path_factory.mktemp("site"))
    add(program, "1.0", HEADER, *FILLER, function("comm_init"), function(f'"{MARKUP}"'))
    add(program, "1.1", HEADER, *FILLER, function("comm_init"), function("comm_shrink"))
    add(program, "2.0", HEADER, *FILLER, function("comm_init", "double"))
    for version, parameter in (("1.0", "tokenizer"), ("2.0", "processor")):
        source = TRAINER.format(parameter)
        files = {"ml/__init__.py": "from .core import Trainer\n", "ml/core.py": source}
        folder = write_files(program.folder / version, files)
        program.run("add", folder, "--package", "ml", "--version", version, status=0)
    program.run("site", "-o", "public", status=0)
    return program


@pytest.fixture(scope="module")
def front_page(program):
    return program.folder / "public" / "index.html"


def test_search_loads_one_shard_and_leads_to_the_finding(browser, front_page):
    browser.open(front_page)
    assert browser.texts("script[src]") == []
    browser.search("comm_shr")
    assert browser.names() == ["comm_shrink"]
    assert browser.texts(".presence li") == ["absent 1.0", "present 1.1", "absent 2.0"]
    assert browser.texts(".finding") == ["function-added", "function-removed"]
    assert len(browser.texts("script[src]")) == 1 < len(list(front_page.parent.glob("names/*")))
    browser.find(".timeline > li:last-child .finding").click()
    assert browser.find("h1").text == "demo 1.1 → demo 2.0"
    assert "comm_shrink" in browser.find(".target").text


def test_search_finds_a_parameter_through_a_reexport(browser, front_page):
    browser.open(front_page, "#q=ml.Trainer(tokenizer)")
    browser.wait_for_results()
    assert "tokenizer" in browser.find(".row").text
    assert browser.texts(".card .place")[0] == "changed in 2.0"
    browser.search("Trainer.tokenizer")
    assert browser.texts(".card .place") == ["no change"]
    browser.search("Subclass.tokenizer")
    assert "may be inherited" in browser.find("#tally").text
    assert browser.names()[0].endswith("Trainer.tokenizer")


@pytest.mark.parametrize("typed, name", [("计", "计算"), ("ml.计算", "计算"), ("Grö", "größe")])
def test_search_finds_names_beyond_ascii(browser, front_page, typed, name):
    browser.open(front_page, f"#q={typed}")
    browser.wait_for_results()
    assert [found.split(".")[-1] for found in browser.names()] == [name]


def test_charts_lead_to_reports_and_back(browser, front_page):
    browser.resize(360)
    browser.open(front_page)
    assert browser.texts(".column .version") == ["1.1", "2.0", "2.0"]
    assert browser.texts(".column .above small")[:2] == ["1", "2"]
    assert browser.texts(".column .below small")[:2] == ["1", "0"]
    assert not browser.scrolls_sideways()
    browser.find(".column").click()
    assert browser.find("h1").text == "demo 1.0 → demo 1.1"
    browser.find("nav a:last-child").click()
    assert [text.strip() for text in browser.texts("#releases tbody th")] == ["2.0", "1.1", "1.0"]
    browser.search("Trainer")
    assert browser.names() == []


def test_markup_stays_text(browser, front_page):
    browser.open(front_page)
    browser.search("script")
    assert browser.names() == [MARKUP]
    assert browser.texts("img") == []


def test_site_works_below_a_folder_of_a_web_host(browser, program):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=program.folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        browser.visit(f"http://127.0.0.1:{server.server_port}/public/#q=filler_2999")
        browser.wait_for_results()
        server.shutdown()
    assert browser.names() == ["filler_2999"]


def test_when(browser, program):
    program.run("when", "comm_init", "--format", "html", "-o", "when.html", status=0)
    browser.open(program.folder / "when.html")
    assert browser.texts(".presence li") == ["present 1.0 to 2.0"]
    assert (browser.texts("del"), browser.texts("ins")) == (["int"], ["double"])
