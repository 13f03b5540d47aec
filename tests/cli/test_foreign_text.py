"""Names, defaults and paths from a package stay text in every format."""

import json
import re
import unicodedata

import pytest
import yaml
from formats import Comment, read_annotations, read_junit, read_sarif, validate
from harness import Sigtrail, write_files

MARKUP = [
    "@octocat #12 GH-12 :smile: $x$ www.example.org a@example.org",
    "[a](https://example.org) ![b](c) <img src=x> </details> <!-- &amp; ]]> {0}",
    "`` ` ``` **a** _b_ ~~c~~ | \\",
    "`",
]
CONTROLS = [
    b"a\n```\n# @octocat\n::add-mask::x\r::error::y %0A,line=9",
    b"\x1b[2J\x07\x01\x7f\xc2\x9b \xff\xc0\xaf\xed\xa0\x80 \xef\xbf\xbf\xe2\x80\xae",
    b"\xe2\x80\xa8evil: 1 \xc2\x85worse: 2",
]
TEXTS = [text.encode() for text in MARKUP] + CONTROLS
OUR_TAGS = set("document heading paragraph text code code_block strong emph list item".split())


def quoted(text):
    return '"' + "".join(f"\\x{byte:02x}" for byte in text) + '"'


def snapshot(version, text, lines):
    head = f"sigtrail-snapshot 1\nrelease package=demo version={version}\nevidence headers python"
    return f"{head}\nextractor version=1\ngap headers {text} {text}\n{lines}end\n"


@pytest.fixture(scope="module", params=TEXTS, ids=range(len(TEXTS)))
def foreign(request):
    return request.param


@pytest.fixture(scope="module")
def package(foreign, tmp_path_factory):
    """Two stored releases with the text as a name, a parameter, a default, a path and a gap."""
    text = quoted(foreign)
    kept = f"python demo scope=module module file={text}\npython demo.run function file={text}\n"
    old = f"source {text} function type=int file=a.h\n{kept}  parameter size value={text}\n"
    files = {
        "old": snapshot("1", quoted(b"x" + foreign), f"{old}  parameter {text}\n"),
        "new": snapshot("2", quoted(b"x" + foreign), f"{kept}  parameter size value=1\n"),
        "app/"
        + foreign.replace(b"/", b"").decode(errors="surrogateescape")
        + ".py": ("import demo\ndemo.run(1, 2)\n"),
    }
    sigtrail = Sigtrail(write_files(tmp_path_factory.mktemp("foreign"), files))
    sigtrail.run("add", "old", status=0)
    sigtrail.run("add", "new", status=0)
    return sigtrail


CHECK = ("check", "--baseline", "old", "new")
COMPAT = ("compat", "app", "--against", "demo@2")
WHEN = ("when", "demo.run")


def report(package, command, name):
    return package.text(*command, "--format", name, status=0 if command == WHEN else 1)


def assert_printable(text):
    unsafe = {"Cc", "Cf", "Cn", "Zl", "Zp"}
    assert not [c for c in text if c != "\n" and unicodedata.category(c) in unsafe]


@pytest.mark.parametrize("command", [CHECK, COMPAT, WHEN], ids=lambda command: command[0])
def test_markdown_json_and_terminals(package, command):
    text = report(package, command, "markdown")
    assert_printable(text)
    comment = Comment(text)
    assert comment.tags() <= OUR_TAGS
    assert not re.search(r"[@#$<>`*|\[]|GH-|:\w+:|www", comment.prose())
    assert_printable(report(package, command, "text"))
    document = report(package, command, "json")
    assert not re.search("[\x00-\x09\x0b-\x1f\x80-\x9f]", document)
    validate(command[0], json.loads(document))


@pytest.mark.parametrize("command", [CHECK, COMPAT], ids=lambda command: command[0])
def test_ci_formats_hold_the_same_findings_and_no_more(package, command):
    results = read_sarif(report(package, command, "sarif"))["results"]
    assert len(read_junit(report(package, command, "junit")).findall("testcase")) == len(results)
    text = report(package, command, "github")
    assert_printable(text)
    assert len(read_annotations(text)) == len(results) + 1
    for result in results:
        assert not re.search(r"(?<!\\)\[|(?<!\{)\{\d", result["message"]["text"])


def test_a_name_arrives_whole_and_adds_nothing_to_the_entries(package, foreign):
    comment = Comment(report(package, CHECK, "markdown"))
    (entries,) = map(yaml.safe_load, comment.blocks("yaml"))
    assert list(entries) == ["accept"]
    assert all(entry.keys() == {"id", "reason"} for entry in entries["accept"])
    if foreign not in CONTROLS:
        name = foreign.decode()
        assert name in comment.texts("code")
        assert name in read_junit(report(package, CHECK, "junit")).find("*/failure").text
        assert name in read_annotations(report(package, CHECK, "github"))[0]["message"]
