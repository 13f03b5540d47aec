"""Real extension modules. Importing both releases showed what each test expects."""

import subprocess
import sys

import pytest
from harness import PROGRAM, ROOT, changes_of


def python_diff(releases, old, new, *options):
    sides = [releases.snapshot(each, "--evidence", "python") for each in (old, new)]
    return releases.sigtrail.json("diff", *sides, *options)


def names_of(report, *kinds):
    return {each["name"] for each in report["changes"] if each["kind"] in kinds and each["breaks"]}


def test_cuda_bindings_13(releases):
    report = python_diff(releases, "pypi:cuda-bindings==12.9.2", "pypi:cuda-bindings==13.0.3")
    changes = changes_of(report, "cuda.bindings.runtime.cudaMemPrefetchAsync")
    assert {(each["kind"], each["member"]) for each in changes if each["breaks"]} == {
        ("parameter-renamed", "dstDevice"),
        ("parameter-added", "flags"),
    }
    assert len(names_of(report, "function-removed")) == 27
    assert len(names_of(report, "class-removed")) == 7
    (renamed,) = changes_of(report, "cuda.bindings.runtime.anon_union10")
    assert renamed["kind"] == "definition-renamed" and renamed["hint"].endswith("anon_union8")


def test_triton_3_3(releases):
    report = python_diff(releases, "pypi:triton==3.1.0", "pypi:triton==3.3.1", "--all")
    module = "triton._C.libtriton."
    report["changes"] = [each for each in report["changes"] if each["name"].startswith(module)]
    removed = names_of(report, "function-removed", "method-removed")
    changed = names_of(report, "parameter-added", "parameter-removed", "parameter-renamed")
    assert len(removed) == 4 and f"{module}ir.builder.create_undef" in removed
    assert len(changed) == 8 and f"{module}ir.builder.create_print" in changed


@pytest.mark.parametrize("options", [("safetensors", "msgpack"), ("--aarch64", "tokenizers")])
def test_real_modules_read_as_they_import(options):
    script = ROOT / "scripts/accuracy-extensions"
    command = [sys.executable, "-B", script, "--program", PROGRAM, "--verbose", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "missed" not in done.stdout, done.stdout + done.stderr
