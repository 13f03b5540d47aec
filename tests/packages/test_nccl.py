"""NCCL and cuSPARSELt: idioms that look like breaks, and releases that lack evidence."""

import pytest
from harness import changes_of

NCCL = {
    version[:4]: f"conda:nccl={version}"
    for version in ("2.14.3.1", "2.22.3.1", "2.27.3.1", "2.29.2.1")
}


@pytest.mark.parametrize(
    "old, new, sizes", [("2.22", "2.27", ("48", "72")), ("2.27", "2.29", ("72", "88"))]
)
def test_a_guarded_struct_grows_without_a_break(releases, old, new, sizes):
    report = releases.diff(NCCL[old], NCCL[new])
    assert report["old"]["evidence"] == ["symbols", "dwarf", "headers"]
    # The smallest build of 2.27 is for CUDA 11, and has code for GPUs that 2.29 has dropped.
    broken = {change["kind"] for change in report["changes"] if "binary" in change["breaks"]}
    assert broken == ({"gpu-target-removed"} if new == "2.29" else set())
    config = changes_of(report, "ncclConfig_t")
    assert {(change["kind"], change["severity"]) for change in config} == {
        ("field-added", "compatible"),
        ("tag-renamed", "compatible"),
    }
    size = changes_of(report, "ncclConfig_t", "field-added")[0]["details"][0]
    assert (size["old"], size["new"]) == sizes
    for name in ("ncclComm", "ncclComm_t", "_init", "_fini", "ncclBfloat16"):
        assert changes_of(report, name) == []
    harmless = changes_of(report, "ncclNumTypes") + changes_of(report, "ncclWindow_t")
    assert harmless and all(change["breaks"] == [] for change in harmless)


def test_the_opaque_communicator_grows_in_private(releases):
    changes = changes_of(releases.diff(NCCL["2.27"], NCCL["2.29"], "--all"), "ncclComm")
    assert changes and not any(change["public"] for change in changes)


def test_history_says_when_a_symbol_arrived(releases):
    releases.store("nccl", *NCCL.values())
    source, symbol = releases.when("ncclCommRegister", "nccl")
    assert (source["namespace"], symbol["namespace"]) == ("source", "symbol")
    for match in (source, symbol):
        assert match["present"] == [["2.22.3.1", "2.29.2.1"]]
        assert match["events"][0]["previous"] == "2.14.3.1"
    error = "/env/torch/lib/libtorch_cuda.so: undefined symbol: ncclCommRegister"
    assert releases.explain(error, "nccl")[:2] == ("added", [["2.22.3.1", "2.29.2.1"]])


def test_a_release_without_headers_removes_no_declaration(releases):
    old, new = "conda:cusparselt=0.7.0.0", "conda:cusparselt=0.8.1.1"
    report = releases.diff(old, new)
    assert [(gap["side"], gap["evidence"]) for gap in report["gaps"]][-1] == ("new", "headers")
    assert {change["namespace"] for change in report["changes"]} <= {
        "symbol",
        "library",
        "gpu",
        "kernel",
    }
    assert changes_of(report, "cusparseLtGetErrorName")[0]["kind"] == "symbol-added"
    releases.store("cusparselt", old, new)
    source, symbol = releases.when("cusparseLtGetErrorName", "cusparselt")
    assert (source["present"], source["unknown"]) == ([["0.7.0.0"] * 2], [["0.8.1.1"] * 2])
    assert symbol["present"] == [["0.8.1.1"] * 2]
    error = "undefined reference to `cusparseLtGetErrorName'"
    assert releases.explain(error, "cusparselt")[:2] == ("added", [["0.8.1.1"] * 2])
