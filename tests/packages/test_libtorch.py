"""libtorch with its headers: whether a rebuild is enough, and how much is covered."""

import re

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


def test_all_that_torch_h_reaches_is_covered(releases):
    text = releases.snapshot("conda:libtorch=2.6.0", "--evidence", "headers").read_text()
    includes = {
        name: re.findall(r"includes (\S+)", body)
        for name, body in re.findall(r"^header (\S+) header.*\n((?:  .*\n)*)", text, re.M)
    }
    reached, pending = set(), ["torch/torch.h", "c10/cuda/CUDAGuard.h", "c10/cuda/CUDAStream.h"]
    while pending:
        name = pending.pop()
        if name not in reached:
            reached.add(name)
            pending += includes[name]
    assert len(reached) >= 4678
    assert not re.search(r"^header \S+ header.* unreadable", text, re.M)
    # The walk ignores conditions, so it also reaches other packages and other processors' code.
    for name, reason in re.findall(r"^gap headers (\S+) (.*)", text, re.M):
        assert name not in reached or "file not found" in reason or "/cpu/vec/" in name
    for name in ("torch::nn::Module::to", "at::Tensor::add", "c10::cuda::CUDAStream::stream"):
        assert f"\nsource {name} scope=" in text
