"""libtorch with its headers: whether a rebuild is enough, and how much is covered."""

import re
import subprocess

from harness import changes_of


def diff(releases, old, new, header):
    options = "--evidence", "symbols,headers", "--header", header
    sides = (releases.snapshot(f"conda:libtorch={version}", *options) for version in (old, new))
    return releases.sigtrail.json("diff", *sides)


def test_the_standard_optional_only_needs_a_rebuild(releases):
    report = diff(releases, "2.1.2", "2.3.0", "ATen/ops/zeros.h")
    (cause,) = changes_of(report, "c10::optional", "type-replaced")
    assert "at::_ops::zeros::call" in cause["affects"]
    assert (cause["breaks"], cause["new"]) == (["binary"], "std::optional")
    assert all("source" not in c["breaks"] for c in changes_of(report, "at::_ops::zeros::call"))


def test_a_method_that_became_inline_only_needs_a_rebuild(releases):
    report = diff(releases, "2.8.0", "2.9.1", "c10/core/SymInt.h")
    (change,) = changes_of(report, "c10::SymInt::sym_ne")
    assert (change["kind"], change["breaks"]) == ("function-inlined", ["binary"])
    assert "rebuild" in change["hint"]


def test_all_that_torch_h_reaches_is_covered(releases, tmp_path):
    text = releases.snapshot("conda:libtorch=2.6.0", "--evidence", "headers").read_text()
    releases.unpack_headers("conda:libtorch=2.6.0", tmp_path)
    command = "clang++ -std=c++17 -M -Iinclude -Iinclude/torch/csrc/api/include -xc++ -".split()
    rule = subprocess.check_output(command, cwd=tmp_path, input=b"#include <torch/torch.h>")
    own = [path for path in rule.decode().split() if path.startswith("include/")]
    reached = {path.rpartition("include/")[2] for path in own}
    assert len(reached) >= 4678
    read = set(re.findall(r"^header (\S+) header(?!.* unreadable)", text, re.M))
    flawed = set(re.findall(r"^gap headers (\S+)", text, re.M))
    assert reached <= read - flawed
    # CPU builds lack a generated header, and NVML is another package.
    assert {name for name in flawed if name.startswith("c10/cuda/")} == {
        "c10/cuda/CUDAMacros.h",
        "c10/cuda/driver_api.h",
    }
    for name in ("torch::nn::Module::to", "at::Tensor::add", "c10::cuda::CUDAStream::stream"):
        assert f"\nsource {name} scope=" in text
