"""Without the C or the C++ library's headers, a result is incomplete and says what to install."""

import json
import subprocess

import pytest
from harness import PROGRAM, write_files

C_ADVICE = "the C library's headers are not installed (apt install libc6-dev"
CXX_ADVICE = "the C++ library's headers are not installed (apt install g++"
SOURCES = {
    "plain.h": "#include <stddef.h>\nint size_of(size_t count);\n",
    "file.h": "#include <other.h>\n#include <stdio.h>\nint save(FILE *to);\nint count(void);\n",
    "list.hpp": "#include <vector>\nint sum(const std::vector<int> &all);\nint count();\n",
    "bsd.h": "#include <sys/event.h>\nint wait_for(int queue);\n",
    "qt.hpp": "#include <QString>\nnamespace kit { int show(); }\n",
}

if subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode:
    pytest.skip("no mount namespaces", allow_module_level=True)


@pytest.mark.parametrize(
    "hidden, header, advice",
    [
        ("/usr/include", "file.h", C_ADVICE),
        ("/usr/include", "plain.h", None),
        ("/usr/include/c++", "list.hpp", CXX_ADVICE),
        ("/usr/include/c++", "file.h", None),
        ("/usr/include/arpa", "list.hpp", None),
        ("/usr/include/arpa", "bsd.h", None),
        ("/usr/include/arpa", "qt.hpp", None),
    ],
)
def test_only_what_the_header_needs_is_asked_for(sigtrail, hidden, header, advice):
    write_files(sigtrail.folder, SOURCES)
    hide = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs none $0 && "$@"']
    done = subprocess.run(
        [*hide, hidden, PROGRAM, "diff", header, header, "--strict", "--format", "json"],
        cwd=sigtrail.folder,
        env={"PATH": "/usr/bin:/bin", **sigtrail.environment},
        capture_output=True,
        text=True,
    )
    assert done.returncode == (3 if advice else 0), done.stdout + done.stderr
    assert json.loads(done.stdout)["complete"] == (not advice)
    assert done.stderr.count(advice or "not installed") == bool(advice)


def test_a_cxx_header_read_as_c_blames_no_installation(sigtrail):
    write_files(sigtrail.folder, {"list.h": "#include <vector>\nint sum(void);\n"})
    done = sigtrail.run("dump", "list.h", "--lang", "c", status=0)
    assert "'vector' file not found" in done.stdout and "not installed" not in done.stderr
