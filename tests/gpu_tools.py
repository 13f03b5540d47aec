"""Builds GPU code with CUDA's assembler and packer, which are much faster than nvcc."""

import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import build_library


def known_gpus():
    """The compute capabilities that the installed toolkit has code for."""
    if not shutil.which("nvcc"):
        return []
    names = subprocess.check_output(["nvcc", "--list-gpu-code"], text=True).split()
    return [int(name.removeprefix("sm_")) for name in names]


GPUS = known_gpus()
needs_cuda_13 = pytest.mark.skipif(110 not in GPUS, reason="no nvcc 13")


def ptx(target, kernels):
    """`kernels` are declarations such as "k(.param .u32 n)", separated by spaces if bare."""
    entries = kernels.split(";") if "(" in kernels else [f"{name}()" for name in kernels.split()]
    head = f".version 9.0\n.target sm_{target.split('_')[1]}\n.address_size 64\n"
    return head + "".join(f".visible .entry {entry}\n{{ ret; }}\n" for entry in entries if entry)


@functools.cache
def fatbin(targets, kernels="k", *options):
    """One container of relocatable code for targets such as "sm_80 compute_90"."""
    with tempfile.TemporaryDirectory() as folder:
        images = []
        for target in targets.split():
            form, number = target.split("_")
            Path(folder, f"{target}.ptx").write_text(ptx(target, kernels))
            if form == "sm":
                command = ["ptxas", "-c", f"-arch={target}", f"{target}.ptx", "-o", f"{target}.elf"]
                subprocess.run(command, cwd=folder, check=True)
            kind = "elf" if form == "sm" else "ptx"
            images.append(f"--image3=kind={kind},sm={number},file={target}.{kind}")
        command = ["fatbinary", "--create=out", "-64", "--device-c", *images, *options]
        subprocess.run(command, cwd=folder, check=True)
        return Path(folder, "out").read_bytes()


def embedding(*containers):
    """C source that puts the containers where nvcc does."""
    values = ",".join(map(str, b"".join(containers)))
    section = '__attribute__((used, aligned(8), section(".nv_fatbin")))'
    return f"{section} static const unsigned char code[] = {{{values}}};"


def gpu_library(path, *containers):
    return build_library(path, embedding(*containers))


@functools.cache
def gpus_that_link(container):
    """The GPUs for which the device linker finds code in a container."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.fatbin").write_bytes(container)
        command = ["nvlink", "-Werror", "in.fatbin", "-o", "out.cubin"]
        return {
            gpu
            for gpu in GPUS
            if not subprocess.run(
                [*command, f"-arch=sm_{gpu}"], cwd=folder, capture_output=True, check=False
            ).returncode
        }
