"""compat on what apex, flash-attention and Transformer Engine ask of CUDA and libtorch."""

import os
import subprocess
import zipfile
from pathlib import Path

import pytest
from harness import Sigtrail, write_files

SETUP = """
from torch.utils.cpp_extension import CUDAExtension
flags = []
flags.append("-gencode")
flags.append("arch=compute_70,code=sm_70")
flags += ["-gencode", "arch=compute_80,code=sm_80"]
CUDAExtension("fused", ["kernel.cu"], extra_compile_args={"nvcc": flags})
"""
KERNEL = """
#include <cmath>
#include <nvToolsExt.h>
__global__ void add(float *sum) { atomicAdd(sum, std::abs(-1.0f)); }
"""
EXTENSION = """
#include <ATen/cuda/CUDAGeneratorImpl.h>
#include <torch/types.h>
at::PhiloxCudaState state(at::CUDAGeneratorImpl *generator) {
    return generator->philox_cuda_state(4);
}
at::Half *data(torch::Tensor input) {
    auto options = input.options().dtype(at::kFloat);
    auto out = torch::empty({input.size(0)}, options);
    out = out.index({"...", torch::indexing::Slice(torch::indexing::None, 8)});
    return out.to(torch::kHalf).data_ptr<at::Half>();
}
"""
MISUSE = "long size(torch::Tensor input) { return input.contiguous().size(input.options()); }\n"


def store(sigtrail, *arguments, headers):
    """Reads only some headers, since all of CCCL or libtorch takes minutes."""
    options = [f"--header={header}" for header in headers]
    done = sigtrail.run(*arguments, "--evidence", "headers", *options, status=(0, 2))
    if "cannot reach" in done.stdout + done.stderr:
        pytest.skip("the index is unreachable")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def cuda(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cuda")
    sigtrail = Sigtrail(folder, XDG_CONFIG_HOME=str(folder))
    for version, nvtx in ("12.8.90", "nvToolsExt.h"), ("13.2.51", "nvtx3/nvToolsExt.h"):
        headers = "cuda_runtime.h", "thrust/version.h", nvtx
        store(sigtrail, "track", "cuda", "--since", version, "--until", version, headers=headers)
    return sigtrail


@pytest.mark.parametrize("name", ["atomicAdd", "THRUST_VERSION", "nvtxRangePushA", "__shfl_sync"])
def test_the_cuda_preset_has_device_code_cccl_and_nvtx(cuda, name):
    (match,) = cuda.json("when", name, status=0)["matches"]
    assert match["present"] == [["12.8.90", "13.2.51"]]


def test_cuda_13_refuses_volta_and_lacks_the_old_nvtx(cuda, tmp_path):
    write_files(tmp_path, {"setup.py": SETUP, "kernel.cu": KERNEL})
    (package,) = cuda.json("compat", tmp_path, "--against", "cuda@13.2.51", status=1)["packages"]
    assert {use["name"] for use in package["blockers"]} == {"compute_70", "nvToolsExt.h"}
    cuda.run("compat", tmp_path, "--against", "cuda@12.8.90", status=0)


def test_libtorch_takes_what_the_compiler_takes(tmp_path):
    sigtrail = Sigtrail(tmp_path)
    headers = "ATen/cuda/CUDAGeneratorImpl.h", "torch/types.h"
    store(sigtrail, "add", "pypi:torch==2.12.1", "--package", "torch", headers=headers)
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sigtrail"
    wheel = next(Path(os.environ.get("SIGTRAIL_CACHE", cache)).glob("**/torch-2.12.1-*.whl"))
    with zipfile.ZipFile(wheel) as files:
        files.extractall(tmp_path, [name for name in files.namelist() if "/include/" in name])

    write_files(tmp_path, {"use.cpp": EXTENSION + MISUSE})
    folders = "-Itorch/include", "-Itorch/include/torch/csrc/api/include"
    command = ["g++", "-std=c++20", "-fsyntax-only", *folders, "use.cpp"]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    refused = [int(line.split(":")[1]) for line in errors.splitlines() if ": error: " in line]
    (package,) = sigtrail.json("compat", "use.cpp", status=1)["packages"]
    blocked = [use["location"]["line"] for use in package["blockers"]]
    assert blocked == refused == [EXTENSION.count("\n") + 1]
    assert package["unchecked"] == []
