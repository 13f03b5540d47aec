"""PyTorch's operators and NCCL's GPU code."""

import pytest
from harness import changes_of


@pytest.mark.parametrize("package, evidence", [("libtorch", "symbols"), ("pytorch", "python")])
def test_scaled_mm_needs_its_scales(releases, package, evidence):
    old, new = (
        releases.snapshot(f"conda:{package}={version}", "--evidence", evidence)
        for version in ("2.4.1", "2.5.1")
    )
    changes = changes_of(releases.sigtrail.json("diff", old, new), "aten::_scaled_mm")
    found = [(change["kind"], change["member"], change["severity"]) for change in changes]
    assert len(found) == len(set(found))
    assert set(found) >= {
        ("default-removed", "scale_a", "api-break"),
        ("default-removed", "scale_b", "api-break"),
        ("return-type-changed", None, "api-break"),
    }
    for snapshot in (old, new):
        releases.sigtrail.run("add", snapshot, "--package", package, status=0)
    match = releases.when("_scaled_mm(scale_a)", package)[0]  # the stub's function may follow
    assert (match["namespace"], match["name"]) == ("operator", "aten::_scaled_mm")
    assert ("default-removed", "2.5.1") in {(e["kind"], e["version"]) for e in match["events"]}
    error = "TypeError: _scaled_mm(): argument 'scale_a' must be Tensor, not NoneType"
    assert releases.explain(error, package)[:2] == ("changed", [["2.4.1", "2.4.1"]])


def test_torch_has_the_signatures_of_its_parser_and_not_of_its_stub(releases):
    snapshot = releases.snapshot("conda:pytorch=2.5.1", "--evidence", "python")
    releases.sigtrail.run("add", snapshot, "--package", "pytorch-parser", status=0)
    (match,) = releases.when("torch._C.TensorBase.copy_(other)", "pytorch-parser")
    assert match["present"] == [["2.5.1", "2.5.1"]]
    assert "src" not in releases.sigtrail.text("show", "torch._C.TensorBase.copy_")


def test_nccl_drops_kepler_and_maxwell(releases):
    old, new = (
        releases.snapshot(f"conda:nccl={version}", "--evidence", "symbols")
        for version in ("2.9.9.1", "2.29.2.1")
    )
    report = releases.sigtrail.json("diff", old, new)
    removed = changes_of(report, kind="gpu-target-removed")
    assert {each["name"] for each in removed if each["breaks"]} == {"sm_35", "sm_50"}
    added = {each["name"] for each in changes_of(report, kind="gpu-target-added")}
    assert added >= {"sm_90", "sm_120", "compute_120"}
    for snapshot in (old, new):
        releases.sigtrail.run("add", snapshot, "--package", "nccl-gpu", status=0)
    assert releases.when("sm_70", "nccl-gpu")[0]["present"] == [["2.9.9.1", "2.29.2.1"]]
    assert releases.when("sm_35", "nccl-gpu")[0]["present"] == [["2.9.9.1", "2.9.9.1"]]
