"""Execution spaces, memory spaces and least GPUs, judged by nvcc.

nvcc is slow, so all the fixtures share one consumer, in which each has a line of its own.
"""

import re

import pytest
from gpu_tools import needs_cuda_13
from harness import Sigtrail, write_files
from oracle import Case, describe, parse_findings, run, spell
from sides import NEW, OLD, pick

pytestmark = needs_cuda_13


def cuda_case(name, header, findings, host="", device=""):
    """`host` and `device` are what the consumer does on each side."""
    return Case(name, header, "", host, findings, support=device)


CASES = [
    cuda_case(
        "function leaves the host",
        "`__host__|` __device__ inline int lane() { return 1; }",
        "execution-space-changed lane api-break",
        host="lane()",
    ),
    cuda_case(
        "function leaves the device",
        "`__host__ __device__|` inline int clamp() { return 1; }",
        "execution-space-changed clamp api-break",
        device="clamp()",
    ),
    cuda_case(
        "function comes to the device",
        "`|__host__ __device__` inline int mix() { return 1; }",
        "execution-space-changed mix compatible still-compiles",
        host="mix()",
    ),
    cuda_case(
        "host is spelled out",
        "`|__host__` inline int plain() { return 1; }",
        "",
        host="plain()",
    ),
    cuda_case(
        "method leaves the device behind a macro",
        "#ifdef __CUDACC__\n#define BOTH __host__ __device__\n#else\n#define BOTH\n#endif\n"
        "struct Span { `BOTH|` int size() const { return 1; } };",
        "execution-space-changed Span::size api-break",
        device="Span().size()",
    ),
    cuda_case(
        "template leaves the host",
        "template <class T> `__host__|` __device__ T twice(T v) { return v + v; }",
        "execution-space-changed twice api-break",
        host="twice(1)",
    ),
    cuda_case(
        "kernel becomes a device function",
        "static `__global__|__device__` void fill() {}",
        "execution-space-changed fill api-break",
        host="fill<<<1, 1>>>()",
    ),
    cuda_case(
        "variable becomes constant memory",
        "static `__device__|__constant__` int scale;",
        "memory-space-changed scale api-break",
        device="scale = 2",
    ),
    cuda_case(
        "variable is managed no more",
        "static __device__ `__managed__|` int total;",
        "memory-space-changed total api-break",
        host="total = 2",
    ),
    cuda_case(
        "variable becomes managed",
        "static __device__ `|__managed__` int hits;",
        "memory-space-changed hits compatible still-compiles",
        device="hits = 2",
    ),
    cuda_case(
        "function needs a newer GPU",
        "#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= `700|900`\n"
        "__device__ inline int reduce() { return 1; }\n#endif",
        "least-gpu-changed reduce api-break",
        device="reduce()",
    ),
    cuda_case(
        "function serves an older GPU",
        "#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= `800|700`\n"
        "__device__ inline int vote() { return 1; }\n#endif",
        "least-gpu-changed vote compatible still-compiles",
        device="vote()",
    ),
    cuda_case(
        "threshold moves above a fallback",
        "#if __CUDA_ARCH__ >= `800|900`\n__device__ inline int fetch() { return 1; }\n"
        "#else\n__device__ inline int fetch() { return 2; }\n#endif",
        "",
        device="fetch()",
    ),
    cuda_case(
        "device function gains a parameter",
        "__device__ int put(int value`|, int peer`);",
        "parameter-added put.peer api-break header-only",
        device="put(1)",
    ),
    cuda_case(
        "device function with C linkage gains a parameter",
        'extern "C" __device__ int get(int value`|, int peer`);',
        "parameter-added get.peer api-break header-only",
        device="get(1)",
    ),
    cuda_case(
        "device function takes a wider number",
        "__device__ int post(`int|long` value);",
        "parameter-retyped post.value compatible converts-implicitly header-only",
        device="post(1)",
    ),
]


def header_of(case):
    return f"case{CASES.index(case)}.cuh"


def refused_by_nvcc(folder, release):
    """An error hides those of nvcc's later stages, so the rest is compiled again."""
    refused = set()
    while True:
        lines = [f'#include "{header_of(case)}"' for case in CASES]
        for number, case in enumerate(CASES):
            kernel = f"__global__ void device{number}() {{ {case.support}; }}"
            lines.append(
                "" if case in refused else f"{kernel} void host{number}() {{ {case.use}; }}"
            )
        write_files(folder, {"use.cu": "\n".join(lines) + "\n"})
        flags = ["-arch=sm_80", "-Werror=all-warnings", "-diag-suppress=177,550", f"-I{release}"]
        result = run(["nvcc", *flags, "-dc", "use.cu"], cwd=folder)
        if not result.returncode:
            return refused
        errors = re.findall(r"use\.cu\((\d+)\): error", result.stdout + result.stderr)
        assert errors, result.stderr
        refused |= {CASES[int(line) - len(CASES) - 1] for line in errors}


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cuda")
    for name, side in (("old", OLD), ("new", NEW)):
        write_files(folder / name, {header_of(c): pick(c.header, side) + "\n" for c in CASES})
    assert not refused_by_nvcc(folder, "old"), "the consumer must work with OLD"
    return Sigtrail(folder).json("diff", "old", "new"), refused_by_nvcc(folder, "new")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_rule(case, judged):
    report, refused = judged
    changes = [
        change for change in report["changes"] if change["location"]["file"] == header_of(case)
    ]
    assert report["complete"]
    assert spell(map(describe, changes)) == spell(parse_findings(case.findings))
    claimed = {broken for change in changes for broken in change["breaks"]}
    assert claimed == ({"source"} if case in refused else set())
