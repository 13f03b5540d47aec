"""compat on the GPU architectures that build scripts name. nvcc judges its own toolkit's row."""

import re
import shutil
import subprocess

import pytest
from harness import Sigtrail, write_files

TOOLKITS = ["11.7.99", "12.8.90", "13.0.96"]
OLD = '["-gencode", "arch=compute_70,code=sm_70"]'
REFUSED, UNSURE, FINE = (["compute_70"], []), ([], ["compute_70"]), ([], [])

# The blockers and the unchecked uses with CUDA 13.0.
PYTHON = {
    "option": (f"flags = {OLD}", REFUSED),
    "newer option": ('flags = ["-gencode", "arch=compute_75,code=sm_75"]', FINE),
    "one string": ('flags = "-O3 -gencode=arch=compute_70,code=sm_70"', REFUSED),
    "two strings": ('flags.append("-arch")\nflags.append("sm_70")', (["sm_70"], [])),
    "keyed": (f'Extension(extra_compile_args={{"nvcc": add_threads({OLD})}})', REFUSED),
    "list": ('os.environ["TORCH_CUDA_ARCH_LIST"] = "7.0;8.0;9.0a+PTX"', REFUSED),
    "default": ('os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "7.0 8.6")', REFUSED),
    "named": ('env = {"TORCH_CUDA_ARCH_LIST": "Volta;Ampere"}', REFUSED),
    "joined": ('A = ["7.0", "8.0"]\nos.environ["TORCH_CUDA_ARCH_LIST"] = ";".join(A)', REFUSED),
    "other list": ('A = ["7.0"]\nos.environ["TORCH_CUDA_ARCH_LIST"] = "8.0"', FINE),
    "for cmake": ('arguments = ["-DCMAKE_CUDA_ARCHITECTURES=70;80"]', REFUSED),
    "loop": ('for n in (70, 80):\n  flags.append(f"arch=compute_{n},code=sm_{n}")', REFUSED),
    "feature": (f'if "--fast" in sys.argv:\n  flags = {OLD}', REFUSED),
    "unless set": (
        'if not os.getenv("TORCH_CUDA_ARCH_LIST"):\n  os.environ["TORCH_CUDA_ARCH_LIST"] = "7.0"',
        REFUSED,
    ),
    "after a check": (f"if cuda_version < (11, 0):\n  raise Error()\nflags = {OLD}", REFUSED),
    "prose": (
        '"""-arch=sm_70"""\n# -arch=sm_70\nprint("-arch=sm_70")\nhint = "try -arch=sm_70"',
        FINE,
    ),
    "older only": (f'if cuda_version < Version("13.0"):\n  flags = {OLD}', FINE),
    "else": (f"if nvcc_major >= 13:\n  pass\nelse:\n  flags = {OLD}", FINE),
    "newer too": (f"if cuda_version >= (11, 0):\n  flags = {OLD}", UNSURE),
    "unknown version": (f"if v < (13, 0):\n  flags = {OLD}", UNSURE),
    "derived": (f"is_old = major < limit\nflags = {OLD} if is_old else []", UNSURE),
    "helper": (f"if is_old():\n  flags = {OLD}\ndef is_old():\n  return version() < NEW", UNSURE),
    "early return": (f"def flags():\n  if version > NEW:\n    return []\n  return {OLD}", UNSURE),
    "guarded call": (f"def old():\n  return {OLD}\nif version < NEW:\n  flags += old()", UNSURE),
    "guarded read": (f"OLD = {OLD}\nif version < NEW:\n  flags += OLD", UNSURE),
    "replaced": (f"flags = {OLD}\nif version > NEW:\n  flags = []\nbuild(flags)", UNSURE),
    "extended": (f"flags = {OLD}\nif version > NEW:\n  flags += ['-O3']\nbuild(flags)", REFUSED),
    "chosen": (f'if "70" in wanted:\n  flags = {OLD}', UNSURE),
    "table": (f'TABLE = {{"volta": {OLD}}}', UNSURE),
    "unheard of": ('flags = ["-arch=sm_990"]', ([], ["sm_990"])),
}
SET = "set(CMAKE_CUDA_ARCHITECTURES 70 80)"
CMAKE = {
    "variable": (SET, REFUSED),
    "newer": ("set(CMAKE_CUDA_ARCHITECTURES 75 90a native)", FINE),
    "cached": ('SET(CMAKE_CUDA_ARCHITECTURES "70-real;80" CACHE STRING "or 60")', REFUSED),
    "default": (f"if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)\n{SET}\nendif()", REFUSED),
    "property": ("set_property(TARGET k PROPERTY CUDA_ARCHITECTURES 80 70)", REFUSED),
    "properties": ("set_target_properties(k PROPERTIES CUDA_ARCHITECTURES 70 A 60)", REFUSED),
    "indirect": ("set(A 80)\nlist(APPEND A 70)\nset(CMAKE_CUDA_ARCHITECTURES ${A})", REFUSED),
    "option": ("add_compile_options($<$<CONFIG:A>:-gencode=arch=compute_70,code=sm_70>)", REFUSED),
    "loop": ('foreach(n 70 80)\nstring(APPEND F " -arch=compute_${n}")\nendforeach()', REFUSED),
    "prose": (f'# {SET}\n#[[\n{SET}\n]]\nmessage(STATUS "-arch=sm_70")', FINE),
    "older only": (f"if(CUDAToolkit_VERSION VERSION_LESS 13.0)\n{SET}\nendif()", FINE),
    "else": (f"if(CUDA_VERSION VERSION_GREATER_EQUAL 13)\nelse()\n{SET}\nendif()", FINE),
    "after": (f"if(CUDA_VERSION VERSION_LESS 11)\nmessage(FATAL_ERROR)\nendif()\n{SET}", REFUSED),
    "unknown version": (f"if(V VERSION_LESS ${{NEW}})\n{SET}\nendif()", UNSURE),
    "removed": (f"{SET}\nlist(REMOVE_ITEM CMAKE_CUDA_ARCHITECTURES ${{OLD}})", UNSURE),
    "probed": (f"check_compiler_flag(CUDA -arch=sm_70 OK)\nif(OK)\n{SET}\nendif()", UNSURE),
}
OTHERS = {
    "build.sh": ('export TORCH_CUDA_ARCH_LIST="7.0 8.0"', REFUSED),
    "command.sh": ('TORCH_CUDA_ARCH_LIST="7.0;8.0" pip install . -r 60', REFUSED),
    "guarded.sh": ('if [ "$CUDA_MAJOR" -lt 13 ]; then\nTORCH_CUDA_ARCH_LIST=7.0\nfi', UNSURE),
    "prose.sh": ("# TORCH_CUDA_ARCH_LIST=7.0\necho TORCH_CUDA_ARCH_LIST=7.0", FINE),
    "Dockerfile": ("ENV A=1 \\\n  TORCH_CUDA_ARCH_LIST='7.0 8.0'", REFUSED),
    "Makefile": ("FLAGS += -gencode arch=compute_70,code=sm_70", REFUSED),
    "jit.py": (f"from torch.utils import cpp_extension\nload(extra_cuda_cflags={OLD})", REFUSED),
    "table.py": (f"EXPECTED = {OLD}", FINE),
}
CASES = {
    **{f"setup.py {name}": case for name, case in PYTHON.items()},
    **{f"CMakeLists.txt {name}": case for name, case in CMAKE.items()},
    **OTHERS,
}


def store_toolkit(sigtrail, version, package="cuda", number=0):
    header = f"#define CUDART_VERSION {number}\nint cudaFree(void *);\n"
    folder = write_files(sigtrail.folder / version, {"include/cuda_runtime.h": header})
    sigtrail.run("add", folder, "--package", package, "--version", version, status=0)


@pytest.fixture(scope="module")
def toolkits(tmp_path_factory):
    sigtrail = Sigtrail(tmp_path_factory.mktemp("toolkits"))
    for version in TOOLKITS:
        store_toolkit(sigtrail, version)
    return sigtrail


def problems(sigtrail, consumer, against):
    packages = sigtrail.json("compat", consumer, "--against", against)["packages"]
    return tuple(
        [use["name"] for package in packages for use in package[kind]]
        for kind in ("blockers", "unchecked")
    )


@pytest.mark.parametrize("case", CASES)
def test_a_dropped_architecture_blocks_unless_a_version_decides(toolkits, tmp_path, case):
    script, expected = CASES[case]
    write_files(tmp_path, {case.split()[0]: script + "\n"})
    assert problems(toolkits, tmp_path, "cuda@13.0.96") == expected


def test_old_and_new_architectures_bound_the_toolkit_from_both_sides(toolkits, tmp_path):
    script = "\ufeffproject(k CUDA)\r\nset(CMAKE_CUDA_ARCHITECTURES\r\n  70\r\n  89)\r\n"
    folder = write_files(tmp_path / "my project", {"CMakeLists.txt": script.encode()})
    (package,) = toolkits.json("compat", folder, status=0)["packages"]
    assert package["works"] == [["12.8.90", "12.8.90"]]
    assert [(use["location"]["line"], use["reason"]) for use in package["blockers"]] == [
        (3, "nvcc refuses this architecture from CUDA 13.0 on"),
        (4, "nvcc knows this architecture only from CUDA 11.8 on"),
    ]


def test_a_toolkit_is_known_by_its_macro_and_a_future_one_is_unchecked(sigtrail, tmp_path):
    write_files(tmp_path / "app", {"setup.py": f"flags = {OLD} + ['-arch=sm_80']\n"})
    assert sigtrail.json("compat", "app")["unstored"] == ["nvcc"]
    for version, number in ("1", 12080), ("2", 13000), ("3", 99000):
        store_toolkit(sigtrail, version, "site-toolkit", number)
    assert [problems(sigtrail, "app", f"site-toolkit@{version}") for version in "123"] == [
        FINE,
        REFUSED,
        (["compute_70"], ["sm_80"]),
    ]


def test_the_table_agrees_with_the_installed_nvcc(sigtrail, tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("no nvcc")

    def nvcc(option):
        return subprocess.run(["nvcc", option], capture_output=True, text=True, check=True).stdout

    version = re.search(r"release (\d+\.\d+)", nvcc("--version"))[1]
    store_toolkit(sigtrail, version)
    names = [f"sm_{number}{kind}" for number in range(20, 130) for kind in ("", "a", "f")]
    write_files(tmp_path / "app", {"Makefile": "".join(f"F += -arch={name}\n" for name in names)})
    blockers, unchecked = problems(sigtrail, "app", f"cuda@{version}")
    accepted = set(re.findall(r"'(sm_\d+[af]?)'", nvcc("--help")))
    assert set(names) - set(blockers) - set(unchecked) == accepted
