"""check --accept, placeholder reasons, and what a report says of accepted breaks."""

import re

import pytest
import yaml
from formats import validate
from harness import write_files

SIDES = "baseline: old\ninputs: new\n"
ACCEPT = ("check", "--accept", "--reason")
OLD = "{name: spare, reason: idle}"


@pytest.fixture
def config(sigtrail):
    """The configuration of a check that `gone` fails."""
    files = {"old/kit.py": "def gone(): pass\n", "new/kit.py": "def fresh(a, b): pass\n"}
    return write_files(sigtrail.folder, {**files, ".sigtrail.yml": SIDES}) / ".sigtrail.yml"


def block(dash, keys):
    return f'{dash}id: "ID"  # function-removed kit.gone\n{keys}reason: "unused"\n'


BLOCK, FLOW = block("  - ", "    "), '{id: "ID", reason: "unused"}'

# Each is the text with <what goes|what comes> in it.
LAYOUTS = {
    "no key": f"# é\n{SIDES}# end\n<|accept:\n{BLOCK}>",
    "no final newline": f"{SIDES}fail-on: api<|\naccept:\n{BLOCK}>",
    "document marks": f"---\n{SIDES}<|accept:\n{BLOCK}>...\n",
    "margin": f" baseline: old\n inputs:\n - new\n<| accept:\n{block(' - ', '   ')}>",
    "empty key": f"accept:  # none yet\n<|{BLOCK}>\n# sides\n{SIDES}",
    "null": f"accept:< ~|>\n<|{BLOCK}>{SIDES}",
    "brackets": f"{SIDES}accept:< []|> # é\n<|{BLOCK}>",
    "block": f"accept:\n  - {OLD}  # é\n    # its own\n<|{BLOCK}>\n# sides\n{SIDES}",
    "flush": f"accept:\n- {OLD}\n<|{block('- ', '  ')}>{SIDES}",
    "wide": f"{SIDES}accept:\n    -   {OLD}<|\n{block('    -   ', '        ')}>",
    "long text": f"accept:\n  - name: a\n    reason: |\n      idle\n      # so\n<|{BLOCK}>{SIDES}",
    "repeated key": f"accept: [{OLD}]\n{SIDES}accept:\n<|{BLOCK}>",
    "flow": f"accept: [{OLD}<|, {FLOW}>]  # é\n{SIDES}",
    "flow lines": f"accept: [\n  {OLD}<|,>  # é\n<|  {FLOW}\n>]\n{SIDES}",
    "last comma": f"accept: [\n  {OLD},\n<|  {FLOW},\n>]\n{SIDES}",
    "one map": f"{{baseline: old, inputs: new<|, accept: [{FLOW}]>}}\n",
    "null in one map": f"{{accept: <null|[{FLOW}]>, baseline: old, inputs: new}}\n",
}


@pytest.mark.parametrize("mark, newline", [("", "\n"), ("\ufeff", "\r\n")], ids=["unix", "windows"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_the_entries_are_added(sigtrail, config, layout, mark, newline):
    def text(side):
        chosen = re.sub(r"<(.*?)\|(.*?)>", side, LAYOUTS[layout], flags=re.S)
        return (mark + chosen.replace("\n", newline)).encode()

    config.write_bytes(text(r"\1"))
    changes = sigtrail.json(*ACCEPT, "unused", status=0)["changes"]
    (removal,) = [change for change in changes if "accepted" in change]
    assert config.read_bytes() == text(r"\2").replace(b"ID", removal["id"].encode())


def test_a_second_run_adds_nothing_and_a_further_break_fails(sigtrail, config):
    write_files(config.parent, {"old/kit.py": "def gone(): pass\ndef fresh(a, b): pass\n"})
    sigtrail.run(*ACCEPT, "unused", status=0)
    written = config.read_text()
    assert "no entry was added" in sigtrail.run(*ACCEPT, "another", status=0).stderr
    assert config.read_text() == written
    write_files(config.parent, {"new/kit.py": ""})
    assert sigtrail.json("check", status=1)["check"]["failures"] == 1


@pytest.mark.parametrize(
    "reason", ["null: 'a' \"b\" # \\n", "two\n- lines", "*é 🙂 \x1b\x85\u2028 ]}", "todo lists went"]
)
def test_a_reason_stays_text(sigtrail, config, reason):
    assert sigtrail.json(*ACCEPT, reason, status=0)["check"]["placeholder_entries"] == []
    assert yaml.safe_load(config.read_text())["accept"][0]["reason"] == reason


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_keeps_its_text(sigtrail, config, encoding):
    config.write_bytes(f"# café\n{SIDES}".encode(encoding))
    sigtrail.run(*ACCEPT, "naïve", status=0)
    assert config.read_text().startswith("# café\n") and "naïve" in config.read_text()


def test_a_missing_file_is_made_and_a_link_is_followed(sigtrail, config):
    config.rename(config.parent / "shared.yml")
    sigtrail.run(*ACCEPT, "unused", "--baseline", "old", "new", status=0)
    assert list(yaml.safe_load(config.read_text())) == ["accept"]
    config.unlink()
    config.symlink_to("shared.yml")
    sigtrail.run(*ACCEPT, "unused", status=0)
    assert config.is_symlink() and "unused" in config.read_text()


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        (["--accept"], "needs --reason"),
        (["--reason", "unused"], "goes with --accept"),
        (["--accept", "--reason", "unused", "--update"], "exclude each other"),
        (["--accept", "--reason", "caf\udce9 closed"], "not valid UTF-8"),
    ]
    + [
        (["--accept", "--reason", text], "placeholder") for text in ("TODO", " ", "n/a", "<reason>")
    ],
)
def test_a_refusal_leaves_the_file_alone(sigtrail, config, arguments, complaint):
    assert complaint in sigtrail.error("check", *arguments)
    assert config.read_text() == SIDES


def test_a_list_that_cannot_be_extended_is_left_alone(sigtrail, config):
    text = f"{SIDES}accept: &all\n  - {OLD}\naccept: *all\n"
    config.write_text(text)
    assert ".sigtrail.yml: its layout" in sigtrail.error(*ACCEPT, "unused")
    assert config.read_text() == text


def test_a_pasted_placeholder_is_flagged(sigtrail, config):
    message = sigtrail.text("check", status=1)
    config.write_text(SIDES + message[message.index("accept:") :])
    assert ".sigtrail.yml:4: This entry's reason is a placeholder" in sigtrail.text("check")
    (entry,) = validate("check", sigtrail.json("check", status=0))["check"]["placeholder_entries"]
    assert entry["reason"] == "TODO: say why"


def test_accepted_breaks_do_not_read_compatible(sigtrail, config):
    report = sigtrail.json(*ACCEPT, "unused", status=0)
    assert (report["verdict"], report["verdict_with_accepted"]) == ("compatible", "api-break")
    for name in ("text", "markdown", "sarif", "junit", "github"):
        text = sigtrail.text("check", "--format", name, status=0)
        assert re.search(r"Verdict: +accepted api-break \(1 accepted change\)", text), name
    banner = re.search('id="verdict".*', sigtrail.text("check", "--format", "html"))[0]
    assert "must change" in banner and "compatible" not in banner.lower()
    write_files(config.parent, {"old/kit.py": ""})
    assert "Verdict:  compatible" in sigtrail.text("check", status=0)


@pytest.mark.parametrize(
    "old, new, is_small",
    [("1.2.0", new, True) for new in ("1.2.0", "1.2.1", "v1.3", "1.3.0rc1")]
    + [("0.4.1", "0.4.2", True), ("0.4.1", "0.5.0", False), ("1.2.0", "2.0.0rc1", False)]
    + [("2.0.0rc1", "2.0.0", False)],
)
def test_update_warns_of_a_break_under_a_small_version(sigtrail, config, old, new, is_small):
    update = ("check", "--update", "--baseline", "last.sigtrail", "--version")
    sigtrail.run(*update, old, "old", status=0)
    done = sigtrail.run(*update, new, "new", status=0)
    assert [f"Version {new} promises" in text for text in (done.stdout, done.stderr)] == [
        is_small
    ] * 2
    assert "promises" not in sigtrail.run(*update, new, "new", status=0).stderr
