"""CUDA's runtime and driver, from 12.0 to 13.2."""

import pytest
from formats import Comment, read_junit, read_sarif, validate
from harness import changes_of

OLD = "pypi:nvidia-cuda-runtime-cu12==12.9.79"
NEW = "pypi:nvidia-cuda-runtime==13.0.96"


@pytest.fixture(scope="module")
def upgrade(releases):
    return releases.diff(OLD, NEW)


def details_of(change):
    return {(detail["kind"], detail["old"], detail["new"]) for detail in change["details"]}


def test_unversioned_function_pointer_macros_are_gone(upgrade):
    (change,) = changes_of(upgrade, "PFN_cuTensorMapEncodeTiled")
    assert (change["kind"], change["breaks"]) == ("macro-removed", ["source"])
    assert change["hint"] == "use PFN_cuTensorMapEncodeTiled_v12000"
    removed = changes_of(upgrade, kind="macro-removed")
    assert sum(change["location"]["file"] == "cudaTypedefs.h" for change in removed) == 450


def test_a_macro_that_moves_to_a_new_symbol_breaks_only_source(upgrade, releases):
    stubs = [f"conda:cuda-driver-dev_linux-64={version}" for version in ("12.9.79", "13.0.96")]
    with_driver = releases.sigtrail.json(
        "diff", releases.snapshot(OLD, stubs[0]), releases.snapshot(NEW, stubs[1])
    )
    for report in (upgrade, with_driver):
        (change,) = changes_of(report, "cuCtxCreate")
        assert (change["kind"], change["breaks"]) == ("parameter-added", ["source"])
        assert ("target", "cuCtxCreate_v2", "cuCtxCreate_v4") in details_of(change)
        assert changes_of(report, "cuCtxCreate_v2") == []
    assert changes_of(with_driver, "cuCtxCreate")[0]["circumstances"] == ["old-symbol-kept"]


def test_device_properties_lose_fields(upgrade):
    removed = changes_of(upgrade, "cudaDeviceProp", "field-removed")
    assert {change["member"] for change in removed} == {
        "clockRate",
        "memoryClockRate",
        "computeMode",
        "deviceOverlap",
        "kernelExecTimeoutEnabled",
        "maxTexture1DLinear",
        "cooperativeMultiDeviceLaunch",
        "singleToDoublePrecisionPerfRatio",
    }
    for change in removed:
        assert change["breaks"] == ["binary", "source"]
        assert ("size", "1032", "1008") in details_of(change)
        assert "cudaGetDeviceProperties" in change["affects"]


def test_memory_functions_take_a_location(upgrade):
    def facts(name):
        changes = [change for change in changes_of(upgrade, name) if change["breaks"]]
        return {(change["kind"], change["member"], change["severity"]) for change in changes}

    assert facts("cudaMemAdvise") == {("parameter-retyped", "device", "abi-break")}
    assert facts("cudaMemPrefetchAsync") == {
        ("parameter-retyped", "dstDevice", "abi-break"),
        ("parameter-added", "flags", "abi-break"),
    }
    assert "cudaMemLocation" in changes_of(upgrade, "cudaMemAdvise", "parameter-retyped")[0]["new"]
    (change,) = changes_of(upgrade, "CUtensorMap")
    assert details_of(change) == {("alignment", "64", "128")}


def test_the_version_node_is_one_finding(releases):
    report = releases.diff(OLD, NEW, "--evidence", "symbols")
    (soname,) = changes_of(report, kind="soname-changed")
    (node,) = changes_of(report, kind="version-node-renamed")
    assert soname["new"] == node["new"] == "libcudart.so.13"
    assert len(node["affects"]) == 405
    assert len(changes_of(report, kind="symbol-removed")) == 30
    assert sum(change["severity"] == "abi-break" for change in report["changes"]) == 32


def test_text_fits_a_few_screens(releases):
    text = releases.sigtrail.text("diff", releases.snapshot(OLD), releases.snapshot(NEW), status=1)
    assert text.splitlines()[1].startswith("Verdict:  abi-break")
    assert "450 × macro-removed in cudaTypedefs.h" in text
    assert len(text.splitlines()) < 250


def test_history_names_the_last_release_and_the_replacement(releases, upgrade):
    twelve = "12.9.79 12.0.107 12.4.127 12.1.105 12.2.140 12.3.101 12.5.82 12.6.77 12.8.90"
    releases.store("cuda", *(f"pypi:nvidia-cuda-runtime=={v}" for v in ("13.2.51", "13.1.80")))
    releases.store("cuda", *(f"pypi:nvidia-cuda-runtime-cu12=={v}" for v in twelve.split()), NEW)
    (match,) = releases.when("PFN_cuTensorMapEncodeTiled", "cuda")
    assert match["present"] == [["12.0.107", "12.9.79"]]
    (event,) = match["events"]
    assert (event["previous"], event["version"]) == ("12.9.79", "13.0.96")
    assert "PFN_cuTensorMapEncodeTiled_v12000" in event["hint"]
    assert releases.when("cuCtxCreate_v4", "cuda")[0]["present"][0][1] == "13.2.51"
    for error, cause in {
        'identifier "PFN_cuTensorMapEncodeTiled" is undefined': "removed",
        'class "cudaDeviceProp" has no member "clockRate"': "removed",
        "too few arguments to function ‘CUresult cuCtxCreate_v4(CUctx_st**, CUctxCreateParams*, "
        "unsigned int, CUdevice)’": "changed",
        "libcudart.so.12: cannot open shared object file: No such file or directory": "changed",
    }.items():
        found = releases.explain(f"a.cu(1): error: {error}", "cuda")
        assert found[:2] == (cause, [["12.0.107", "12.9.79"]])
    stored = releases.sigtrail.json("diff", "cuda@12.9.79", "cuda@13.0.96")
    assert (stored["changes"], stored["gaps"]) == (upgrade["changes"], upgrade["gaps"])


def test_a_release_equals_itself(releases):
    snapshot = releases.snapshot(NEW)
    assert releases.sigtrail.json("diff", snapshot, NEW, "--all", "-j1")["changes"] == []
    assert releases.sigtrail.text("dump", snapshot) == snapshot.read_text()


def test_the_upgrade_in_each_format(upgrade, releases):
    def report(name):
        sides = releases.snapshot(OLD), releases.snapshot(NEW)
        return releases.sigtrail.text("diff", *sides, "--format", name, status=1)

    changes = validate("diff", upgrade)["changes"]
    breaks = sum(change["public"] and change["severity"].endswith("break") for change in changes)
    comment = Comment(report("markdown"))
    assert "450 × macro removed" in comment.prose() and "Left out" not in comment.prose()
    assert sum(r["level"] == "error" for r in read_sarif(report("sarif"))["results"]) == breaks
    assert int(read_junit(report("junit")).get("failures")) == breaks
