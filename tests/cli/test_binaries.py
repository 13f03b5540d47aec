"""Static libraries, object files, GPU modules and foreign formats as inputs."""

import re
import shutil
import struct
import subprocess

import pytest
from gpu_tools import embedding, fatbin, gpu_library, needs_cuda_13, ptx
from harness import build_library, changes_of, write_files

F, G = "int f(void) { return 0; }", "int g(void) { return 0; }"


def build_object(path, source, *flags, compiler="gcc"):
    path.parent.mkdir(parents=True, exist_ok=True)
    command = [compiler, "-c", "-x", "c", "-", "-o", path, *flags]
    subprocess.run(command, input=source.encode(), check=True)
    return path


def build_archive(path, source, *flags, mode="rcs", **options):
    member = build_object(path.parent / "member.o", source, *flags, **options)
    subprocess.run(["ar", mode, path.name, member.name], cwd=path.parent, check=True)
    member.unlink()
    return path


def stored(sigtrail, space, *inputs):
    """Maps the names in one space of a snapshot to the rest of their lines."""
    return dict(re.findall(rf"(?m)^{space} (\S+) (.*)", sigtrail.text("dump", *inputs, status=0)))


def layouts(sigtrail, name):
    kernels = stored(sigtrail, "kernel", name)
    return {key: "".join(re.findall(r"value=(\S+)", line)) for key, line in kernels.items()}


@pytest.mark.parametrize("build, suffix", [(build_archive, "a"), (build_object, "o")])
def test_files_given_directly_are_paired_whatever_their_names(sigtrail, tmp_path, build, suffix):
    build(tmp_path / f"before.{suffix}", F + G)
    build(tmp_path / f"after.{suffix}", F)
    (change,) = sigtrail.json("diff", f"before.{suffix}", f"after.{suffix}", status=1)["changes"]
    assert (change["name"], change["severity"]) == ("g", "api-break")


def test_an_archive_in_a_package_is_read_under_a_name_without_its_version(sigtrail, tmp_path):
    build_archive(tmp_path / "tree/lib/libk-1.2.a", F)
    package = shutil.make_archive(tmp_path / "k-1.2", "zip", tmp_path / "tree")
    assert list(stored(sigtrail, "library", package)) == ["libk.a"]


@pytest.mark.parametrize(
    "others, place, is_read",
    [
        ([], "k.o", True),
        (["k.c"], "k.o", True),
        (["Makefile"], "src/k.o", False),
        (["libx.so"], "obj/k.o", False),
        (["libx.so"], "lib/k.o", True),
        (["libx.so", "lib/k.c"], "lib/k.o", False),
    ],
)
def test_objects_that_a_build_left_are_no_api(sigtrail, tmp_path, others, place, is_read):
    write_files(tmp_path / "tree", {"k.h": "int f(void);", **dict.fromkeys(others, "")})
    if "libx.so" in others:
        build_library(tmp_path / "tree/libx.so", G)
    build_object(tmp_path / "tree" / place, F)
    assert ("k.o" in stored(sigtrail, "library", "tree")) == is_read


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-200])


@pytest.mark.parametrize(
    "build, cause",
    [
        (lambda path: build_archive(path, F, mode="rcsT"), "thin archive"),
        (lambda path: build_archive(path, F, "-flto"), "member.o: GCC's LTO"),
        (lambda path: build_archive(path, F, "-flto", compiler="clang"), "member.o: LLVM bitcode"),
        (lambda path: cut_short(build_archive(path, F)), "truncated"),
        (lambda path: write_files(path.parent, {path.name: "!<arch>\nnonsense"}), "damaged"),
    ],
)
def test_an_archive_that_cannot_be_read_is_unread_and_no_change(sigtrail, tmp_path, build, cause):
    build_archive(tmp_path / "old/libk.a", F + G)
    build(tmp_path / "new/libk.a")
    for side in ("old", "new"):
        build_library(tmp_path / side / "libx.so", "int x;")
    assert re.search(f"new/libk.a: .*{cause}", sigtrail.error("dump", "new/libk.a"))
    assert cause in stored(sigtrail, "unread", "new")["libk.a"]
    assert sigtrail.json("diff", "old", "new", status=0)["changes"] == []


def test_an_archive_with_code_beside_its_lto_data_is_read(sigtrail, tmp_path):
    build_archive(tmp_path / "libk.a", F, "-flto", "-ffat-lto-objects")
    assert list(stored(sigtrail, "symbol", "libk.a")) == ["f"]


@pytest.mark.parametrize(
    "name, start, cause",
    [
        ("k.dll", b"MZ\x90\0", "Windows"),
        ("libk.dylib", b"\xcf\xfa\xed\xfe\0", "macOS"),
        ("_k.cpython-312-darwin.so", b"\xca\xfe\xba\xbe\0", "macOS"),
        ("libdevice.bc", b"BC\xc0\xde\0", "bitcode"),
        ("libk.so", b"\x7fELF\2\1\1", "truncated"),
        ("k.cubin", b"\x7fELF\2\1\1", "truncated"),
    ],
)
def test_an_unread_file_leaves_a_hash_of_its_bytes(sigtrail, tmp_path, name, start, cause):
    parts = []
    for number, end in enumerate([b"a", b"a", b"b"]):
        files = {name: start + end, "setup.exe": b"MZ\x90\0", "notes.lib": "text", "m.py": "x = 1"}
        package = shutil.make_archive(
            tmp_path / f"k-{number}", "zip", write_files(tmp_path / str(number), files)
        )
        parts.append(stored(sigtrail, "unread", package))
    assert list(parts[0]) == [name] and cause in parts[0][name]
    assert parts[0] == parts[1] != parts[2]
    assert cause in sigtrail.error("dump", f"0/{name}")
    (tmp_path / "0/m.py").unlink()
    assert cause in sigtrail.error("dump", "0")


def test_a_release_from_an_extractor_that_ignored_archives_shows_none(sigtrail, tmp_path):
    build_library(tmp_path / "tree/libk.so", F)
    text = re.sub(r"extractor version=\d+", "extractor version=2", sigtrail.text("dump", "tree"))
    write_files(tmp_path, {"old.sigtrail": text, "tree/k.ptx": ptx("sm_80", "k")})
    build_archive(tmp_path / "tree/libk.a", F + G)
    assert sigtrail.json("diff", "old.sigtrail", "tree", "--all")["changes"] == []
    assert sigtrail.json("diff", "tree", "old.sigtrail", "--all")["changes"] == []


def test_an_archive_does_not_satisfy_a_program(sigtrail, tmp_path):
    for version, source in (("1", F + G), ("2", F)):
        build_library(tmp_path / version / "libk.so", source)
        build_archive(tmp_path / version / "libk_static.a", F + G)
        sigtrail.run("add", version, "--package", "k", "--version", version, status=0)
    build_library(tmp_path / "libuse.so", "int g(void); int h() { return g(); }", "-L1", "-lk")
    (package,) = sigtrail.json("compat", "libuse.so")["packages"]
    assert [blocker["name"] for blocker in package["blockers"]] == ["g"]


def test_ptx_is_read_past_comments_strings_and_declarations(sigtrail, tmp_path):
    text = """// .entry commented(.param .u8 a) {
        .version 8.0 /* .target sm_50 */ .target sm_90a, debug
        .file 1 "{ .entry quoted"
        .extern .entry declared(.param .u32 n);
        .global .b8 table[2] = {1, 2};
        .func (.param .b32 r) helper(.param .b32 a) { { ret; } }
        .entry bare { ret; }
        .visible .entry k(.param .u8 a, .param .u64 .ptr.global.align 64 p,
                          .param .align 16 .b8 s[20], .param .f16 h) .maxntid 1, 1, 1 { ret; }"""
    write_files(tmp_path, {"k.ptx": text, "cut.ptx": text[:-3]})
    assert layouts(sigtrail, "k.ptx") == {"bare": "", "k": "1@0,8@8,20@16,2@36"}
    assert list(stored(sigtrail, "gpu", "k.ptx")) == ["compute_90a"]
    assert "cut.ptx: truncated" in sigtrail.error("dump", "cut.ptx")


KERNELS = """
struct Mixed { char c; double d; };
struct Large { char bytes[8000]; };
extern "C" __global__ void fill(char c, Mixed m, int *out) { *out = c + m.c; }
extern "C" __global__ void large(int i, Large l, int *out) { *out = l.bytes[i]; }
namespace ns { template <class T> __global__ void scale(T *x, T f) { *x *= f; } }
template __global__ void ns::scale(float *, float);
namespace { __global__ void unnamed(short) {} }
static __global__ void local() {}
void launch() { unnamed<<<1, 1>>>(1); local<<<1, 1>>>(); }
"""


@needs_cuda_13
def test_kernels_have_the_layouts_that_nvcc_gives_them(sigtrail, tmp_path):
    expected = {"fill": "1@0,16@8,8@24", "large": "4@0,8000@4,8@8008", "ns::scale": "8@0,4@8"}
    symbols = []
    for folder in ("a", "b"):
        write_files(tmp_path / folder, {f"{folder}.cu": KERNELS})
        command = ["nvcc", "-dc", "-arch=sm_90a", "--keep", f"{folder}.cu", "-o", "k.o"]
        subprocess.run(command, cwd=tmp_path / folder, check=True)
        symbols.append(re.findall(r"(?m)^kernel .*", sigtrail.text("dump", f"{folder}/k.o")))
    assert len(symbols[0]) == 5 and symbols[0] == symbols[1]
    modules = [*tmp_path.glob("a/*.cubin"), *tmp_path.glob("a/*.ptx"), *tmp_path.glob("a/*.fatbin")]
    assert {path.suffix for path in modules} == {".cubin", ".ptx", ".fatbin"}
    for path in [*modules, "a/k.o"]:
        assert layouts(sigtrail, path).items() >= expected.items(), path
    assert list(stored(sigtrail, "gpu", next(tmp_path.glob("a/*90a.cubin")))) == ["sm_90a"]


@needs_cuda_13
@pytest.mark.parametrize("mode, flag", [("speed", 0x20), ("size", 0x80)])
@pytest.mark.parametrize("target", ["sm_80", "compute_80"])
def test_compressed_entries_are_read(sigtrail, tmp_path, target, mode, flag):
    kernels = ";".join(f"k{number}(.param .u32 n)" for number in range(4))
    packed = fatbin(target, kernels, "--compress-all", f"--compress-mode={mode}")
    assert packed[16 + 41] == flag  # LZ4 or zstd
    write_files(tmp_path, {"k.fatbin": packed, "bad.fatbin": packed[:-60] + bytes(60)})
    assert layouts(sigtrail, "k.fatbin") == {f"k{number}": "4@0" for number in range(4)}
    assert "bad.fatbin: damaged" in sigtrail.error("dump", "bad.fatbin")
    gpu_library(tmp_path / "old/libk.so", packed)
    gpu_library(tmp_path / "new/libk.so", packed[:-60] + bytes(60))
    assert sigtrail.json("diff", "old", "new", "--all")["changes"] == []


@needs_cuda_13
def test_a_library_s_kernels_are_private_and_have_a_history(sigtrail, tmp_path):
    for version, kernels in (("1", "_ZN2ns1kEi(.param .u32 n);gone()"), ("2", "_ZN2ns1kEv()")):
        gpu_library(tmp_path / version / "libk.so", fatbin("sm_80", kernels))
        sigtrail.run("add", version, "--package", "k", "--version", version, status=0)
    assert sigtrail.json("diff", "1", "2", status=0)["changes"] == []
    assert changes_of(sigtrail.json("diff", "1", "2", "--all"), "gone", "kernel-removed")
    for name in ("gone", "_ZN2ns1kEi"):
        assert sigtrail.json("when", name)["matches"][0]["present"] == [["1", "1"]]
    (match,) = sigtrail.json("when", "ns::k")["matches"]
    assert [event["kind"] for event in match["events"]] == ["kernel-parameters-changed"]
    assert "ns::k(): no parameters" in sigtrail.text("show", "ns::k")
    for options, names in ((["--all"], ["ns::k"]), ([], [])):
        found = sigtrail.json("search", "ns::*", *options)["matches"]
        assert [match["name"] for match in found] == names


@needs_cuda_13
def test_an_archive_does_not_repeat_the_gpus_that_its_twin_lost(sigtrail, tmp_path):
    for side, targets in (("old", "sm_75 sm_80"), ("new", "sm_80")):
        gpu_library(tmp_path / side / "libk.so", fatbin(targets))
        build_archive(tmp_path / side / "libk.a", embedding(fatbin(targets)))
    for name, severity in (("", "abi-break"), ("/libk.a", "api-break")):
        (change,) = sigtrail.json("diff", f"old{name}", f"new{name}")["changes"]
        assert change["severity"] == severity
        assert (change["name"], change["affects"]) == ("sm_75", ["sm_75 (T4/RTX 20)"])


@needs_cuda_13
def test_what_nvcc_makes_up_is_no_api(sigtrail, tmp_path):
    for side in ("old", "new"):
        kernels = f"static __global__ void in_{side}_release() {{}}"
        launch = f"void launch() {{ in_{side}_release<<<1, 1>>>(); }}"
        write_files(tmp_path, {f"{side}.cu": kernels + launch})
        command = ["nvcc", "-shared", "-rdc=true", "-Xcompiler=-fPIC", "-cudart=none", f"{side}.cu"]
        subprocess.run([*command, "-o", f"lib{side}.so"], cwd=tmp_path, check=True)
    symbols = stored(sigtrail, "symbol", "libold.so")
    assert {name for name in symbols if "private" not in symbols[name]} == {"_Z6launchv"}
    assert len(symbols) > 2
    assert sigtrail.json("diff", "libold.so", "libnew.so", status=0)["changes"] == []


def test_what_cython_makes_up_is_no_api(sigtrail, tmp_path):
    build_library(tmp_path / "old/k.so", "int __pyx_wrapperbase_1k_186__getitem__;" + F + G)
    build_library(tmp_path / "new/k.so", "int __pyx_wrapperbase_1k_190__getitem__;" + F)
    assert [change["name"] for change in sigtrail.json("diff", "old", "new")["changes"]] == ["g"]


def test_gpu_code_past_the_limit_is_a_gap(sigtrail):
    ptx = b".version 8.0 .target sm_80 .entry k() {}".ljust(2 << 20)
    entry = struct.pack("<HHIQ12xI32x", 1, 0, 64, len(ptx), 80) + ptx
    fatbin = struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entry)) + entry
    write_files(sigtrail.folder, {"code": fatbin})
    source = f'int f; __asm__(".section .nv_fatbin; .incbin \\"{sigtrail.folder}/code\\"; .text");'
    build_library(sigtrail.folder / "libk.so", source)
    assert "unpacked-mb=N" in sigtrail.text("dump", "libk.so", "--limit", "unpacked-mb=1")
    assert "unpacked-mb=N" not in sigtrail.text("dump", "libk.so")
