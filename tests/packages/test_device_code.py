"""What real packages declare only for nvcc, or under a macro that they export."""

import shutil

from harness import changes_of, write_files
from snapshots import Snapshot

TOOLKIT = "pypi:nvidia-cuda-runtime==13.0.96", "pypi:nvidia-cuda-crt==13.0.88"
NCCL = "conda:nccl=2.29.2.1", "--evidence", "headers"


def test_the_toolkit_declares_its_intrinsics(releases):
    snapshot = releases.snapshot(*TOOLKIT, "--evidence", "headers")
    releases.sigtrail.run("add", snapshot, "--package", "toolkit", "--version", "13.0", status=0)
    for name in ("atomicAdd", "__shfl_xor_sync", "hexp", "__hfma2", "nvcuda::wmma::mma_sync"):
        matches = releases.when(name, "toolkit")
        assert matches and all(match["present"] == [["13.0", "13.0"]] for match in matches), name
    declared = Snapshot(snapshot.read_text())
    on_doubles = declared.find("source", "atomicAdd", "(double *, double)")
    assert ("device" in on_doubles.flags, on_doubles["least-gpu"]) == (True, "600")
    assert declared.find("source", "atomicAdd", "(int *, int)")["least-gpu"] is None


def test_the_device_api_of_nccl_is_read_without_a_toolkit(releases):
    declared = Snapshot(releases.snapshot(*NCCL).read_text())
    assert declared.gaps == []
    functions = [
        entity
        for entity in declared.spaces["source"].values()
        if "function" in entity.flags and (entity["file"] or "").startswith("nccl_device/")
    ]
    assert len(functions) >= 219


def test_a_renamed_device_function_of_nccl_is_a_break(releases, tmp_path):
    old = releases.unpack_headers(NCCL[0], tmp_path / "old")
    new = shutil.copytree(old, tmp_path / "new")
    report = releases.sigtrail.json("diff", old, new, "--strict", status=0)
    assert report["changes"] == []
    for header in new.rglob("*.h"):
        text = header.read_text().replace("ncclGetLsaPointer", "ncclLsaPointerOf")
        write_files(header.parent, {header.name: text})
    report = releases.sigtrail.json("diff", old, new, status=1)
    assert {(c["condition"], *c["breaks"]) for c in changes_of(report, "ncclGetLsaPointer")} == {
        ("__CUDACC__", "source")
    }


def test_libtorch_exports_the_macro_that_makes_tensorpipe_public(releases):
    header = "torch/csrc/distributed/rpc/tensorpipe_utils.h"
    options = "--evidence", "symbols,headers", "--header", header
    sides = (releases.snapshot(f"conda:libtorch={v}", *options) for v in ("2.5.1", "2.6.0"))
    report = releases.sigtrail.json("diff", *sides)
    changes = changes_of(report, "torch::distributed::rpc::tensorpipeDeserialize")
    assert changes and all(change["public"] and "binary" in change["breaks"] for change in changes)
    assert {change["condition"] for change in changes} == {"USE_TENSORPIPE"}
