"""Files of pins, and installing them with the real pip from an index of our own."""

import pytest
from harness import write_files
from packaging_tools import conda_bytes, serving, using_index, wheel_bytes, zip_bytes
from stack_tools import code_of, listing

pytestmark = pytest.mark.usefixtures("tidy_scratch")

REQUIREMENTS = """\ufeff# uv pip compile requirements.in --python-version 3.12\r
--index-url https://user:secret@example.org/simple\r
-c more/constraints.txt
--requirement=more/base.txt
Kit_One[fast]==1.0 \\
    --hash=sha256:00 \\
    --hash=sha256:11
    # via nothing
forked==1 ; python_version < "3.12"
forked == 2 ; python_version >= "3.12" # why
windows==1 ; sys_platform == 'win32'
loose>=2
constrained
based
-e git+https://user:secret@example.org/a.git#egg=edited
remote @ https://example.org/remote-1-py3-none-any.whl
kit-one==1.1
two words
-r absent.txt
-e .
"""


def test_a_requirements_file_gives_its_pins_and_names_the_rest(sigtrail):
    more = {
        "more/constraints.txt": "constrained==3\nunused==4\n",
        "more/base.txt": "based===5\n-r ../requirements.txt\n",
    }
    write_files(sigtrail.folder, {"requirements.txt": REQUIREMENTS, **more})
    stack = listing(sigtrail, "requirements.txt")
    assert stack["versions"] == ["based 5", "constrained 3", "forked 2", "kit-one 1.0"]
    assert (stack["python"], stack["unread"]) == ("3.12", ["edited", "loose", "remote"])
    assert stack["packages"]["kit-one"]["input"] == "pypi:kit-one==1.0"
    starts = ["15: edited comes", "16: remote comes", "17: kit-one 1.1", "18: not a", "19: it incl"]
    for gap, start in zip(stack["gaps"], [*starts, "12: loose is not pinned"], strict=True):
        assert gap.startswith(f"requirements.txt:{start}") and "secret" not in gap


@pytest.mark.parametrize(
    "start", ["my w", "kit @ file:my%20w", "file:my%20w", "kit @ file://localhost{}/my%20w"]
)
def test_a_wheel_on_this_machine_is_found_as_pip_finds_it(sigtrail, start):
    name = "kit-1-py3-none-any.whl"
    lines = f"{start.format(sigtrail.folder)}/{name}\nother == 2 ; os_name != 'a/b'\n"
    write_files(sigtrail.folder, {"requirements.txt": lines, f"my w/{name}": ""})
    stack = listing(sigtrail, "requirements.txt")
    assert (stack["versions"], stack["gaps"]) == (["kit 1", "other 2"], [])


def test_pins_are_known_by_their_content(sigtrail):
    files = {"frozen": "a==1\nb==2\n".encode("utf-16"), "notes": "a==1\nsee the manual\n"}
    write_files(sigtrail.folder, {**files, "requirements-dev.txt": "\ntorch\n", "x": "-r notes\n"})
    assert listing(sigtrail, "frozen")["versions"] == ["a 1", "b 2"]
    assert not listing(sigtrail, "notes")["is_stack"]
    assert "pins no version" in listing(sigtrail, "x")["error"]
    assert "requirements-dev.txt:2: torch is not pinned" in sigtrail.error(
        "add", "requirements-dev.txt"
    )


UV_LOCK = """version = 1
requires-python = ">=3.9"

[[package]]
name = "app"
version = "0.1"
source = { editable = "." }
dependencies = [
    { name = "kit", extra = ["fast"] },
    { name = "numpy", version = "2.0", marker = "python_full_version < '3.10'" },
    { name = "numpy", version = "2.3", marker = "python_full_version >= '3.10'" },
    { name = "windows", marker = "sys_platform == 'win32'" },
]
optional-dependencies = { more = [{ name = "unused" }] }
dev-dependencies = { dev = [{ name = "tool" }], docs = [{ name = "unused" }] }

[[package]]
name = "kit"
version = "1.0"
wheels = [{ url = "https://example.org/kit.whl", hash = "sha256:00" }]
optional-dependencies = { fast = [{ name = "speed" }], slow = [{ name = "unused" }] }

[[package]]
name = "tool"
version = "1"
source = { git = "https://example.org/tool#00" }

[[package]]
name = "windows"
version = "1"
dependencies = [{ name = "unused" }]
""" + "".join(
    f'[[package]]\nname = "{name}"\nversion = "{version}"\n'
    for name, version in [("numpy", "2.0"), ("numpy", "2.3"), ("speed", "3"), ("unused", "4")]
)

PYLOCK = """lock-version = "1.0"
created-by = "hand"
requires-python = "==3.9.*"
default-groups = ["dev"]
packages = [
    { name = "app", directory = { path = ".", editable = true } },
    { name = "numpy", version = "2.0", marker = "python_full_version < '3.10'" },
    { name = "numpy", version = "2.3", marker = "python_full_version >= '3.10'" },
    { name = "tool", version = "1", marker = "'dev' in dependency_groups" },
    { name = "unused", version = "1", marker = "'more' in extras or os_name == 'nt'" },
]
"""


@pytest.mark.parametrize("python, numpy", [("3.9", "2.0"), ("3.12.1", "2.3")])
def test_a_uv_lock_gives_what_linux_would_install(sigtrail, python, numpy):
    write_files(sigtrail.folder, {"old.lock": UV_LOCK, ".python-version": f"{python}\n"})
    stack = listing(sigtrail, "old.lock")
    assert stack["versions"] == ["kit 1.0", f"numpy {numpy}", "speed 3"]
    (gap,) = stack["gaps"]
    assert gap.startswith("old.lock:23: tool comes from a URL")


def test_a_standard_lock_is_read_for_a_python_that_it_admits(sigtrail):
    write_files(sigtrail.folder, {"pylock.toml": PYLOCK, ".python-version": "3.12\n"})
    stack = listing(sigtrail, "pylock.toml")
    assert (stack["versions"], stack["python"], stack["gaps"]) == (
        ["numpy 2.0", "tool 1"],
        "3.9",
        [],
    )


@pytest.mark.parametrize(
    "content, message",
    [
        ("version = 1\n[[package]\n", "line 2: not TOML"),
        ("version = 2\n", "the lock's format is 2"),
        ("", "not a lock file"),
        ("version = 1\n", "it pins no package"),
        ("a." * 100_000 + "a = 1\n", "not TOML that can be read"),
    ],
    ids=range(5),
)
def test_a_bad_lock_is_an_error_that_names_it(sigtrail, content, message):
    write_files(sigtrail.folder, {"uv.lock": content})
    assert f"uv.lock: {message}" in sigtrail.error("add", "uv.lock")


def test_wheels_are_laid_out_as_pip_would(sigtrail, tmp_path):
    files = {
        "space/kit.py": "def run(): pass\n",
        "space/.libs/libkit.so": "",
        "kit.pth": "nested\n",
        "nested/inner.py": "",
        "kit-1.0.data/purelib/moved.py": "",
        "kit-1.0.data/data/lib/libshared.so": "",
        "kit-1.0.data/scripts/tool.py": "",
    }
    wheels = {
        "index/kit/kit-1.0-py3-none-any.whl": wheel_bytes(
            "kit", "1.0", files, "Requires-Dist: a\n"
        ),
        "local-2-py3-none-any.whl": wheel_bytes("local", "2", {"space/local.py": "a = 1\n"}),
        "bad-1-py3-none-any.whl": zip_bytes({"bad.py": ""}),
    }
    pins = "kit==1.0\nabsent==1\n./local-2-py3-none-any.whl\nbad-1-py3-none-any.whl\n"
    write_files(tmp_path, {**wheels, "pins": pins})
    with serving(tmp_path / "index") as url:
        sigtrail.environment.update(using_index(url))
        stack = listing(sigtrail, "pins", "install")
    kit, local = stack["packages"]["kit"], stack["packages"]["local"]
    assert code_of(kit) == ["moved.py", "nested/inner.py", "space/.libs/libkit.so", "space/kit.py"]
    assert stack["sites"] == [local["root"], f"{kit['root']}/nested"]
    assert kit["outside"] == [kit["root"].replace("python3/site-packages", "libshared.so")]
    assert (kit["requirements"], stack["unread"]) == (["a"], ["absent", "bad"])
    assert stack["gaps"][0].startswith("pins:2: absent 1 cannot be had")
    assert stack["gaps"][1].startswith("pins:4: bad 1 cannot be had: not a wheel")
    some = listing(sigtrail, "pins", "install", "local", "kit", "local")
    assert code_of(some["packages"]["kit"]) == code_of(kit) and not some["gaps"]
    assert code_of(some["packages"]["local"]) == ["space/local.py"]
    assert some["packages"]["absent"]["root"] is None
    (stored,) = sigtrail.json("add", "pins", "--package", "local", status=0)["releases"]
    assert stored["version"] == "2"


def test_a_conda_list_is_laid_out_as_a_prefix(sigtrail, tmp_path):
    lines = ["# platform: linux-64", "@EXPLICIT"]
    for name, version, files in [
        ("python", "3.12.1", {"lib/python3.12/os.py": "a = 1\n"}),
        ("kit-py", "1!2", {"site-packages/kit.py": "a = 1\n"}),
    ]:
        index = {"name": name, "version": version, "build": "0", "depends": ["libz 1.*"]}
        write_files(tmp_path, {f"noarch/{name}-{version}-0.conda": conda_bytes(index, files)})
        lines.append((tmp_path / f"noarch/{name}-{version}-0.conda").as_uri() + "#00")
    remote = "@EXPLICIT\nhttps://example.org/c/linux-64/lib-z-1.3-h0_1.tar.bz2\nnonsense\n"
    write_files(tmp_path, {"list": "\n".join(lines), "remote": remote})
    stack = listing(sigtrail, "list", "install")
    assert (stack["versions"], stack["gaps"]) == (["kit-py 1!2", "python 3.12.1"], [])
    assert stack["standard_library"] == f"{stack['prefix']}/lib/python3.12"
    kit = stack["packages"]["kit-py"]
    assert (code_of(kit), [kit["site"]]) == (
        ["lib/python3.12/site-packages/kit.py"],
        stack["sites"],
    )
    assert kit["requirements"] == ["libz 1.*"]
    stack = listing(sigtrail, "remote")
    assert stack["packages"]["lib-z"]["input"] == "conda:lib-z=1.3=h0_1"
    assert stack["gaps"] == ["remote:3: not the URL of a conda package"]
