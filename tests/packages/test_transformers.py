"""Known breakages of transformers and of torch's Python side."""

import json

import pytest
from formats import Comment
from harness import changes_of

VERSIONS = """3.0.2 3.3.1 4.6.0 4.40.2 4.41.0 4.45.2 4.46.0 4.48.3 4.49.0 4.50.0 4.51.0 4.52.0
4.57.6 5.0.0 5.15.0"""


def wheel(version):
    return f"pypi:transformers=={version}"


@pytest.fixture(scope="module")
def when(releases):
    releases.store("transformers", *map(wheel, VERSIONS.split()))
    return lambda name: releases.when(name, "transformers")[0]


def breaks_in(match):
    return [event["version"] for event in match["events"] if event["severity"] == "api-break"]


def test_a_keyword_arrives_while_the_definition_moves(releases):
    old, new = (
        releases.snapshot(f"pypi:torch=={version}", "--evidence", "python")
        for version in ("2.0.0", "2.1.0")
    )
    report = releases.sigtrail.json("diff", old, new, "--all")
    (change,) = changes_of(report, "torch._dynamo.disable")
    assert (change["kind"], change["member"]) == ("parameter-added", "recursive")
    assert change["location"]["file"] == "torch/_dynamo/decorators.py"
    for snapshot in (old, new):
        releases.sigtrail.run("add", snapshot, "--package", "torch-python")
    assert releases.when("torch._dynamo.disable", "torch-python")[0]["present"] == [
        ["2.0.0", "2.1.0"]
    ]
    (match,) = releases.when("torch._dynamo.disable(recursive)", "torch-python")
    assert match["present"] == [["2.1.0", "2.1.0"]]
    error = "TypeError: disable() got an unexpected keyword argument 'recursive'"
    assert releases.explain(error, "torch-python")[:2] == ("added", [["2.1.0", "2.1.0"]])


def test_a_module_moves_and_a_default_changes(releases):
    report = releases.diff(wheel("3.3.1"), wheel("4.6.0"))
    (move,) = changes_of(report, "transformers.modeling_bert")
    assert move["hint"] == "import transformers.models.bert.modeling_bert"
    assert "transformers.modeling_bert.BertEncoder" in move["affects"]
    forward = "transformers.models.bert.modeling_bert.BertEncoder.forward"
    (default,) = changes_of(report, forward, "default-changed")
    assert (default["member"], default["severity"]) == ("return_dict", "risk")


def test_a_dataclass_field_is_removed(releases, when):
    report = releases.diff(wheel("4.50.0"), wheel("4.51.0"))
    changes = changes_of(report, "transformers.TrainingArguments")
    (change,) = [change for change in changes if change["member"] == "evaluation_strategy"]
    assert change["severity"] == "api-break"
    assert when("TrainingArguments.evaluation_strategy")["present"] == [["3.3.1", "4.50.0"]]
    assert when("TrainingArguments(eval_strategy)")["present"] == [["4.41.0", "5.15.0"]]


def test_a_decorator_keeps_a_keyword_alive(when):
    match = when("Trainer(tokenizer)")
    assert match["present"][-1][1] == "4.57.6"
    # It arrived in the middle of the list, which broke positional callers too.
    assert breaks_in(match) == ["3.3.1", "5.0.0"]
    assert match["events"][-1]["hint"] == "use processing_class"


def test_a_lazy_export_is_removed(releases, when):
    (change,) = changes_of(releases.diff(wheel("4.49.0"), wheel("4.50.0")), "transformers.AdamW")
    assert change["kind"] == "class-removed"
    assert when("transformers.AdamW")["present"] == [["3.0.2", "4.49.0"]]


def test_an_inherited_method_goes_and_returns(when):
    match = when("DynamicCache.get_max_length")
    assert match["present"] == [["4.40.2", "4.48.3"], ["5.15.0", "5.15.0"]]
    assert breaks_in(match) == ["4.49.0"]


def test_a_major_release_opens_with_a_summary(releases):
    sides = [releases.snapshot(wheel(version)) for version in ("4.57.6", "5.0.0")]
    lines = releases.sigtrail.text("diff", *sides, status=1).splitlines()
    assert lines[4] == "Summary"
    assert any("parameter-removed: head_mask" in line for line in lines[:30])
    assert len(lines) < 400


@pytest.mark.parametrize(
    "error, cause, works, fix",
    [
        (
            "ModuleNotFoundError: No module named 'transformers.modeling_bert'",
            "moved",
            [["3.0.2", "3.3.1"]],
            "import transformers.models.bert.modeling_bert",
        ),
        (
            "TypeError: TrainingArguments.__init__() got an unexpected keyword argument "
            "'evaluation_strategy'",
            "removed",
            [["3.3.1", "4.50.0"]],
            "eval_strategy",
        ),
        (
            "TypeError: Trainer.__init__() got an unexpected keyword argument 'tokenizer'",
            "removed",
            [["3.3.1", "4.57.6"]],
            "use processing_class",
        ),
        (
            "ImportError: cannot import name 'AdamW' from 'transformers'",
            "removed",
            [["3.0.2", "4.49.0"]],
            "transformers<4.50.0",
        ),
        (
            "AttributeError: 'DynamicCache' object has no attribute 'get_max_length'",
            "removed",
            [["4.40.2", "4.48.3"], ["5.15.0", "5.15.0"]],
            "!=4.49.0",
        ),
    ],
)
def test_errors_are_explained(releases, when, error, cause, works, fix):
    found = releases.explain(error, "transformers")
    assert found[:2] == (cause, works) and fix in found[2]


def test_a_major_release_keeps_within_githubs_limits(releases):
    command = ["diff", *(releases.snapshot(wheel(v)) for v in ("4.57.6", "5.0.0")), "--format"]
    comment = Comment(releases.sigtrail.text(*command, "markdown"))
    assert {"transformers.Trainer.__init__", "processing_class"} <= set(comment.texts("code"))
    assert "Left out to fit a comment" in comment.prose()
    (run,) = json.loads(releases.sigtrail.text(*command, "sarif"))["runs"]
    assert len(run["results"]) == 5000 and "Left out" in json.dumps(run["invocations"])
