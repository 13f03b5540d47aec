"""Debug info gives the same signatures however it is packed, or else a gap that says why."""

import shutil
import subprocess
import tarfile

import pytest
from harness import Sigtrail
from snapshots import dump, dump_text
from test_dwarf import SAMPLE, build, declarations

C_FILES = {
    **SAMPLE,
    "third.c": """
        #include "api.h"
        void abort(void);
        static int checked(struct everything *all) { if (!all) abort(); return all->flag; }
        int check(struct everything *) __attribute__((alias("checked")));
        static long counter;
        extern long count __attribute__((alias("counter")));
    """,
}
CXX_FILES = {
    "net.h": """
        namespace net {
        struct Base { virtual ~Base(); virtual int kind() const; long id; };
        class Link : public Base {
          public:
            enum class State : char { down, up };
            struct Peer { int port; Link *link; };
            typedef Peer *Handle;
            Link(int port);
            int kind() const override;
            State send(const Peer &to, Handle via);
            static int count;
          private:
            union { int number; float ratio; };
            Peer peer;
        };
        }
    """,
    "base.cc": """
        #include "net.h"
        net::Base::~Base() {}
        int net::Base::kind() const { return 0; }
        extern "C" int port_of(net::Link::Peer peer) { return peer.port; }
    """,
    "link.cc": """
        #include "net.h"
        namespace net {
        int Link::count;
        Link::Link(int port) { peer.port = port; }
        int Link::kind() const { return 1; }
        Link::State Link::send(const Peer &to, Handle via) { return State::up; }
        }
    """,
}
FILES = {"gcc": C_FILES, "clang": C_FILES, "g++": CXX_FILES, "clang++": CXX_FILES}
VERSIONS = ["-gdwarf-4", "-gdwarf-5"]


def run(folder, *command):
    subprocess.run(command, cwd=folder, check=True)


def make(folder, *flags, compiler="gcc"):
    return build(folder, FILES[compiler], "-O2", *flags, compiler=compiler)


def detach(library, to, link=True):
    to.parent.mkdir(parents=True, exist_ok=True)
    run(library.parent, "objcopy", "--only-keep-debug", library, to)
    run(library.parent, "objcopy", "-g", *[f"--add-gnu-debuglink={to}"] * link, library)
    return to


def share_with_dwz(library, *options):
    """Moves what the library has in common with a twin to common.debug."""
    twin = shutil.copy(library, library.parent / "twin")
    run(library.parent, "dwz", *options, "-m", "common.debug", library, twin)
    return library.parent / "common.debug"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folders = {compiler: tmp_path_factory.mktemp("plain") for compiler in FILES}
    return {
        compiler: declarations(dump_text(Sigtrail(folder), make(folder, compiler=compiler)))
        for compiler, folder in folders.items()
    }


@pytest.fixture
def assert_as_plain(sigtrail, plain):
    def check(*arguments, compiler="gcc"):
        assert not dump(sigtrail, *arguments).gaps
        assert declarations(dump_text(sigtrail, *arguments)) == plain[compiler] != []

    return check


def only_gap(sigtrail, *arguments):
    snapshot = dump(sigtrail, *arguments)
    assert not snapshot.names("debug") and snapshot.names("symbol")
    (gap,) = snapshot.gaps
    assert str(sigtrail.folder) not in gap
    return gap


@pytest.mark.parametrize("method", ["zlib", "zlib-gnu", "zstd"])
def test_compressed_sections(assert_as_plain, tmp_path, method):
    assert_as_plain(make(tmp_path, f"-Wl,--compress-debug-sections={method}"))


@pytest.mark.parametrize("compiler", FILES)
@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(
    "flags", ["-fdebug-types-section", "-gsplit-dwarf", "-gsplit-dwarf -fdebug-types-section"]
)
def test_type_units_and_split_units(assert_as_plain, tmp_path, compiler, version, flags):
    assert_as_plain(make(tmp_path, version, *flags.split(), compiler=compiler), compiler=compiler)


@pytest.mark.parametrize(
    "compiler, tool, flags",
    [
        ("gcc", "dwp", "-gdwarf-4"),
        ("g++", "dwp", "-gdwarf-4 -fdebug-types-section"),
        ("clang", "llvm-dwp", "-gdwarf-5"),
        ("clang++", "llvm-dwp", "-gdwarf-5 -fdebug-types-section"),
    ],
)
def test_a_package_of_split_units(assert_as_plain, tmp_path, compiler, tool, flags):
    library = make(tmp_path, "-gsplit-dwarf", *flags.split(), compiler=compiler)
    parts = sorted(tmp_path.glob("*.dwo"))
    run(tmp_path, tool, *parts, "-o", "libdemo.so.dwp")
    for part in parts:
        part.unlink()
    assert_as_plain(library, compiler=compiler)


@pytest.mark.parametrize("version", VERSIONS)
def test_split_units_that_moved(assert_as_plain, sigtrail, tmp_path, version):
    library = shutil.move(make(tmp_path / "build", "-gsplit-dwarf", version), tmp_path)
    (tmp_path / "build").rename(tmp_path / "kept")
    assert "first.dwo and 2 more" in only_gap(sigtrail, library)
    assert_as_plain(library, "--debug-dir", "kept")


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stale_split_unit_costs_only_itself(sigtrail, tmp_path, version):
    library = make(tmp_path, "-gsplit-dwarf", version)
    build(tmp_path / "other", {"second.c": "char finish(void) {}"}, "-gsplit-dwarf", version)
    shutil.copy(next(tmp_path.glob("other/*.dwo")), tmp_path)
    snapshot = dump(sigtrail, library)
    assert "add" in snapshot.names("debug") and "finish" not in snapshot.names("debug")
    assert any("second.dwo" in gap for gap in snapshot.gaps)


@pytest.mark.parametrize("compiler", ["gcc", "g++"])
@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("options", [None, [], ["--dwarf-5"]], ids=["alone", "gnu", "standard"])
def test_dwz(assert_as_plain, tmp_path, compiler, version, options):
    library = make(tmp_path, version, compiler=compiler)
    if options is None:
        run(tmp_path, "dwz", library)
    else:
        share_with_dwz(library, *options)
    assert_as_plain(library, compiler=compiler)


def test_a_missing_or_wrong_dwz_file(sigtrail, tmp_path):
    library = make(tmp_path)
    share_with_dwz(library).unlink()
    assert "common.debug, which is missing" in only_gap(sigtrail, library)
    shutil.copy(share_with_dwz(make(tmp_path / "other", compiler="g++")), tmp_path)
    assert "another build" in only_gap(sigtrail, library)


@pytest.mark.parametrize("build_id", ["sha1", "none"])
@pytest.mark.parametrize("place", ["demo.debug", ".debug/demo.debug"])
def test_a_debug_link(assert_as_plain, sigtrail, tmp_path, build_id, place):
    library = make(tmp_path, f"-Wl,--build-id={build_id}")
    detached = detach(library, tmp_path / place)
    assert_as_plain(library)
    detach(make(tmp_path / "other", "-O1", f"-Wl,--build-id={build_id}"), detached)
    assert "demo.debug is damaged or from another build" in only_gap(sigtrail, library)


def test_a_build_id(assert_as_plain, sigtrail, tmp_path):
    library = make(tmp_path / "lib", "-Wl,--build-id=0xabcdef12")
    detached = detach(library, tmp_path / "store/.build-id/ab/cdef12.debug", link=False)
    (tmp_path / "empty").mkdir()
    assert not dump(sigtrail, library).gaps
    assert "build id abcdef12" in only_gap(sigtrail, library, "--debug-dir", "empty")
    assert_as_plain(library, "--debug-dir", "empty", "--debug-dir", "store")
    assert_as_plain(library, detached)
    assert "nowhere: no such folder" in sigtrail.error("dump", library, "--debug-dir", "nowhere")
    assert "nothing to analyse" in sigtrail.error("dump", detached)


def test_a_debug_package(assert_as_plain, sigtrail, tmp_path):
    library = make(tmp_path / "build", "-Wl,--build-id")
    common = share_with_dwz(library, "-M", "/usr/lib/debug/.dwz/demo")
    detached = detach(library, tmp_path / "detached")
    run(tmp_path, "objcopy", "--compress-debug-sections", detached)
    with tarfile.open(tmp_path / "demo-1.0.tar", "w") as archive:
        archive.add(library, "usr/lib/libdemo.so")
    with tarfile.open(tmp_path / "demo-dbgsym-1.0.tar", "w") as archive:
        archive.add(detached, "usr/lib/debug/usr/lib/libdemo.so.debug")
        archive.add(common, "usr/lib/debug/.dwz/demo")
    assert_as_plain("demo-dbgsym-1.0.tar", "demo-1.0.tar")
    sigtrail.run("add", "demo-dbgsym-1.0.tar", "demo-1.0.tar", status=0)
    assert "dbgsym" not in sigtrail.text("list")
