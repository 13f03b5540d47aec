"""GPU coverage, judged by nvlink, and kernels. Texts and findings are written as in oracle.py."""

import re
from dataclasses import dataclass

import pytest
from gpu_tools import GPUS, embedding, fatbin, gpu_library, gpus_that_link, needs_cuda_13
from harness import Sigtrail, build_library, changes_of, write_files
from oracle import describe, parse_findings, run, spell
from sides import NEW, OLD, pick

pytestmark = needs_cuda_13

MANY = " ".join(f"k{number}" for number in range(30))


@dataclass(eq=False)
class Case:
    name: str
    text: str
    findings: str

    def views(self):
        return {"all": self.findings}


# A text is a library's containers, separated by semicolons: "TARGET...: KERNEL...". The first is
# the one that users need.
COVERAGE = [
    Case(
        "a family narrows to one GPU",
        "sm_100`f|a`: k",
        "gpu-target-removed sm_100f abi-break; gpu-target-added sm_100a compatible",
    ),
    Case(
        "plain code becomes code for its family",
        "sm_120`|f`: k",
        "gpu-target-removed sm_120 compatible still-covered; gpu-target-added sm_120f compatible",
    ),
    Case(
        "a gap opens between machine code and PTX",
        "sm_80 `compute_80|` compute_120: k",
        "gpu-target-removed compute_80 abi-break",
    ),
    Case(
        "machine code fills the gap below the PTX",
        "`compute_90|` sm_90 sm_100 compute_120: k",
        "gpu-target-removed compute_90 compatible still-covered",
    ),
    Case(
        "the last PTX goes",
        "sm_120 `compute_120|`: k",
        "gpu-target-removed compute_120 risk later-gpus-only",
    ),
    Case(
        "an x86 library drops a Tegra GPU",
        "sm_80 `sm_87|`: k",
        "gpu-target-removed sm_87 risk other-host",
    ),
    Case(
        "only a stub is left",
        f"sm_80 `sm_75|`: {MANY}; sm_75 sm_80: one",
        "gpu-target-stubbed sm_75 abi-break",
    ),
    Case(
        "a stub of PTX does not make up for machine code",
        f"sm_80 `sm_90|`: {MANY}; compute_75: one",
        "gpu-target-removed sm_90 abi-break",
    ),
    Case(
        "a stub goes",
        f"sm_80: {MANY}; `sm_75|` sm_80: one",
        "gpu-target-removed sm_75 compatible stub-only",
    ),
    Case(
        "a target is outgrown, and keeps its kernels",
        f"sm_75 sm_80: one; sm_80: other `|{MANY}`",
        "",
    ),
    Case(
        "one source file drops a target",
        "`sm_75|` sm_80: a; sm_75 sm_80: b",
        "gpu-coverage-narrowed libk.so risk",
    ),
    Case(
        "a kernel for all GPUs moves to another",
        "`sm_80|sm_90`: a; sm_80 `|sm_90`: b",
        "gpu-coverage-narrowed libk.so risk; gpu-target-added sm_90 compatible",
    ),
    Case(
        "a fallback follows the newest GPU",
        "sm_80 sm_90 `|sm_120`: a; `sm_90|sm_120`: fallback",
        "gpu-target-added sm_120 compatible",
    ),
]

# A text is the kernels of a standalone module.
KERNELS = [
    Case("a kernel is renamed", "`a|b`()", "kernel-removed a abi-break; kernel-added b compatible"),
    Case(
        "a parameter widens",
        "a(.param .u64 p, .param .`u32|u64` n)",
        "kernel-parameters-changed a abi-break",
    ),
    Case(
        "a struct's alignment moves it",
        "a(.param .u8 c, .param .align `4|16` .b8 s[16])",
        "kernel-parameters-changed a abi-break",
    ),
    Case(
        "a C++ kernel gains a parameter",
        "_Z1a`i|ii`(.param .u32 n`|, .param .u32 m`)",
        "kernel-parameters-changed a abi-break",
    ),
    Case("a parameter is respelled", "a(.param .`u32 n|s32 count`)", ""),
]

# A text is a kernel in a library, which exports its host stub.
BREAK = "kernel-parameters-changed a abi-break"
EXPORTED = [
    Case("a parameter comes", "a(.param .u64 p, `|.param .f32 factor,` .param .u32 n)", BREAK),
    Case("a parameter goes", "a(`.param .u64 p|`)", BREAK),
    Case("a struct grows", "_Z1a1S(.param .align 4 .b8 s[`8|12`])", BREAK),
    Case("a parameter is renamed", "a(.param .u32 `n|count`)", ""),
]

CASES = COVERAGE + KERNELS + EXPORTED


def diff(folder, case):
    report = Sigtrail(folder).json("diff", "old", "new")
    assert spell(map(describe, report["changes"])) == spell(parse_findings(case.findings))
    return report


def gpus_named(changes):
    return {int(re.match(r"sm_(\d+)", gpu)[1]) for change in changes for gpu in change["affects"]}


@pytest.mark.parametrize("case", COVERAGE, ids=lambda case: case.name)
def test_coverage(case, tmp_path):
    served = []
    for side, name in ((OLD, "old"), (NEW, "new")):
        containers = [fatbin(*each.split(":")) for each in pick(case.text, side).split(";")]
        gpu_library(tmp_path / name / "libk.so", *containers)
        served.append(gpus_that_link(containers[0]))
    report = diff(tmp_path, case)
    # Tegra GPUs do not come with x86 processors, so they count only where they were aimed at.
    unreachable = set() if "other-host" in case.findings else {87, 88, 110}
    assert gpus_named(report["changes"]) == served[OLD] - served[NEW] - unreachable


def test_each_target_serves_the_gpus_that_nvlink_says(tmp_path):
    targets = [f"sm_{gpu}" for gpu in GPUS]
    targets += ["sm_90a", "sm_100a", "sm_100f", "sm_103f", "sm_110f", "compute_87", "compute_100f"]
    for name in targets:
        write_files(tmp_path, {f"old/{name}.fatbin": fatbin(name)})
        write_files(tmp_path, {f"new/{name}.fatbin": fatbin("sm_121a")})
    changes = changes_of(Sigtrail(tmp_path).json("diff", "old", "new"), kind="gpu-target-removed")
    assert {change["name"]: gpus_named([change]) for change in changes} == {
        name: gpus_that_link(fatbin(name)) - {121} for name in targets
    }


def parameters_by_ptxas(module, folder):
    """The sections in which the assembler tells the driver about each kernel's parameters."""
    assert run(["nvlink", "-arch=sm_80", module, "-o", "out.cubin"], cwd=folder).returncode == 0
    names = re.findall(r"\.nv\.info\.\w+", run(["readelf", "-SW", "out.cubin"], cwd=folder).stdout)
    return {name: run(["readelf", "-x", name, "out.cubin"], cwd=folder).stdout for name in names}


@pytest.mark.parametrize("target", ["sm_80", "compute_80"])
@pytest.mark.parametrize("case", KERNELS, ids=lambda case: case.name)
def test_kernels(case, target, tmp_path):
    for side, name in ((OLD, "old"), (NEW, "new")):
        write_files(tmp_path / name, {"k.fatbin": fatbin(target, pick(case.text, side))})
    before, after = (parameters_by_ptxas(f"{name}/k.fatbin", tmp_path) for name in ("old", "new"))
    assert before and (before == after) == (diff(tmp_path, case)["verdict"] == "none")


@pytest.mark.parametrize("case", EXPORTED, ids=lambda case: case.name)
def test_exported_kernels(case, tmp_path):
    for side, name in ((OLD, "old"), (NEW, "new")):
        code = fatbin("sm_80", pick(case.text, side))
        write_files(tmp_path, {f"{name}.fatbin": code})
        stub = f"void {case.text.split('(')[0]}() {{}}"
        build_library(tmp_path / name / "libk.so", embedding(code) + stub)
    before, after = (parameters_by_ptxas(f"{name}.fatbin", tmp_path) for name in ("old", "new"))
    assert before and (before == after) == (diff(tmp_path, case)["verdict"] == "none")


@pytest.mark.parametrize(
    "stub, header, findings",
    [
        ("static void a(`int n|long n`)", "", ""),
        ("void a(`int n|long n`)", "void b(void);", ""),
        ("void a(`int n|long n`)", "void a(`int n|long n`);", "parameter-retyped a.n abi-break"),
        ("void a(int n)", "void a(int n);", BREAK),
    ],
    ids=["not exported", "not declared", "declared", "the header hides the change"],
)
def test_a_kernel_is_as_public_as_its_stub(stub, header, findings, tmp_path):
    for side, name in ((OLD, "old"), (NEW, "new")):
        code = embedding(fatbin("sm_80", pick("a(.param .`u32|u64` n)", side)))
        write_files(tmp_path / name, {"k.h": pick(header, side)} if header else {})
        build_library(tmp_path / name / "libk.so", f"{code} {pick(stub, side)} {{}} void b() {{}}")
    changes = Sigtrail(tmp_path).json("diff", "old", "new")["changes"]
    assert [describe(change)[:3] for change in changes] == parse_findings(findings)
