"""What stops a library from loading, and static libraries. Findings are written as in oracle.py.

Each release is built by a shell script. The witness is a command that works with the old release.
It must fail with the new one exactly if a finding is worse than compatible.
"""

import subprocess
from dataclasses import dataclass, field

import pytest
from digests import store_sides
from harness import Sigtrail, write_files
from oracle import describe, parse_findings, run, spell
from sides import NEW, OLD, pick

TOOLS = r"""
so() { echo "$2" | gcc -w -shared -fPIC -x c - -x none -o "$1" -L. -Wl,--no-as-needed "${@:3}"; }
obj() { echo "$2" | ${CC:-gcc -x c} -w -c -fPIC - -o "$1" "${@:3}"; }
lib() { obj member.o "${@:2}" && ar rcs "$1" member.o && rm member.o; }
links() { echo "$1" | ${CC:-gcc -x c} -w - -x none -I. -o ../program "${@:2}"; }
"""

# Opens each argument in turn, and fails too if that makes the stack executable.
OPENER = r"""
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (!dlopen(argv[i], RTLD_NOW | RTLD_GLOBAL)) return puts(dlerror()), 1;
    char line[4096];
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        if (strstr(line, "[stack]") && strstr(line, "rwx")) return 1;
}"""

F = "int f(void) { return 0; }"
G = "int g(void) { return 0; }"
OPEN = "$OPEN ./libk.so"
CALL_G = "int g(void); int main() { return g(); }"
LINK_G = f"links '{CALL_G}' libk.a"
HIDDEN = '__attribute__((visibility("hidden")))'
TLS = "static __thread char a[%s]; int f(int i) { return a[i]++; }"
INITIAL_EXEC = "-ftls-model=initial-exec"

# No processor has the fifth level, so the loader refuses it wherever the tests run.
ISA_NOTE = (
    r'__asm__(".pushsection .note.gnu.property,\"a\"; .p2align 3; .long 4, 16, 5;'
    r' .asciz \"GNU\"; .long 0xc0008002, 4, %s, 0; .popsection");'
)

CHAIN = f"""mkdir deps; so deps/libleaf.so '{G}'
    so deps/libmiddle.so 'int m;' -Ldeps -lleaf %s
    so libk.so '{F}' -Ldeps -lmiddle -Wl,--`disable|enable`-new-dtags,-rpath,'$ORIGIN/deps'"""

# A dependency that belongs to another package, beside both releases.
OUTSIDE = f"mkdir -p ../dep/lib; so ../dep/lib/libdep.so '{G} int dep_a, dep_b;'; "
WITH_OUTSIDE = "-L../dep/lib -ldep -Wl,-rpath,'$ORIGIN/../dep/lib'"


@dataclass(eq=False)
class Case:
    name: str
    build: str
    witness: str
    findings: str
    facts: dict = field(default_factory=dict)  # more of the first finding's JSON

    def views(self):
        return {"all": self.findings}


CASES = [
    Case(
        "the stack becomes executable",
        f"so libk.so '{F}' `|-zexecstack`",
        OPEN,
        "executable-stack-required libk.so risk",
    ),
    Case(
        "a new dependency has an executable stack",
        f"`|so libx.so 'int x;' -zexecstack;` so libk.so '{F}' `|-lx` -Wl,-rpath,'$ORIGIN'",
        OPEN,
        "executable-stack-required libx.so risk; library-added libx.so compatible;"
        "dependency-added libk.so.libx.so compatible shipped",
    ),
    Case(
        "thread-local data becomes static",
        f"so libk.so '{TLS % 65536}' `|{INITIAL_EXEC}`",
        OPEN,
        "static-tls-required libk.so risk",
        {"old": None, "new": "65536 bytes of static TLS"},
    ),
    Case(
        "exported static TLS grows",
        f"so libk.so '__thread char a, b[`8|65536`]; int f() {{ return a; }}' {INITIAL_EXEC}"
        " -Wl,--version-script=<(echo '{ local: b; };')",
        OPEN,
        "static-tls-required libk.so risk",
    ),
    Case(
        "a little static TLS",
        f"so libk.so '{TLS % 16}' `|{INITIAL_EXEC}`",
        OPEN,
        "static-tls-required libk.so compatible fits-reserve",
    ),
    Case(
        "static TLS shrinks",
        f"so libk.so '{TLS % '`128|16`'}' {INITIAL_EXEC}",
        OPEN,
        "load-need-relaxed libk.so.static-tls compatible",
    ),
    Case(
        "only another library's thread-local data is static",
        "so libx.so '__thread int x;'; so libk.so '%s"
        ' extern __thread int x __attribute__((tls_model("`global-dynamic|initial-exec`")));'
        " int g() { return x; }' -lx -Wl,-rpath,'$ORIGIN'" % (TLS % 65536),
        OPEN,
        "",
    ),
    Case(
        "the ISA level is raised",
        f"so libk.so '{F} {ISA_NOTE % '`1|17`'}'",
        OPEN,
        "isa-level-raised libk.so risk",
        {"new": "x86-64-v5"},
    ),
    Case("the baseline ISA is stated", f"so libk.so '{F} `|{ISA_NOTE % 1}`'", OPEN, ""),
    Case(
        "dlopen is refused",
        f"so libk.so '{F}' `|-znodlopen`",
        OPEN,
        "dlopen-refused libk.so risk",
    ),
    Case(
        "an Arm library is linked for small pages",
        f"echo '{F}' | clang --target=aarch64-linux-gnu -fuse-ld=lld -shared -nostdlib -x c -"
        " -o libk.so -Wl,-zmax-page-size=`65536|4096`",
        "readelf -lW libk.so | grep 'LOAD.*0x10000$'",
        "page-size-limited libk.so risk",
    ),
    Case(
        "relocations are packed",
        "so libk.so 'static int a, *p = &a; int f() { return puts(p); }'"
        " `|-zpack-relative-relocs`",
        "! readelf -V libk.so | grep GLIBC_ABI_DT_RELR",
        "platform-floor-raised libk.so.GLIBC risk",
        {"new": "GLIBC_ABI_DT_RELR (GLIBC_2.36)"},
    ),
    Case(
        "relocations are packed by a library that needed that glibc already",
        "so libk.so 'static int a, *p = &a; int f() { return arc4random() + *p; }'"
        " `|-zpack-relative-relocs`",
        OPEN,
        "",
    ),
    Case(
        "RPATH becomes RUNPATH, and an indirect dependency is lost",
        CHAIN % "",
        OPEN,
        "dependency-unreachable libk.so.run-path risk",
        {"affects": ["libleaf.so"], "old": "RPATH $ORIGIN/deps", "new": "RUNPATH $ORIGIN/deps"},
    ),
    Case(
        "RPATH becomes RUNPATH, and each library has its own",
        CHAIN % "-Wl,-rpath,'${ORIGIN}'",
        OPEN,
        "run-path-changed libk.so compatible",
    ),
    Case(
        "the folder of a dependency leaves the run path",
        f"mkdir a; so a/libx.so '{G}'; so libk.so '{F}' -La -lx -Wl,-rpath,'`$ORIGIN/a:|`$ORIGIN'",
        OPEN,
        "dependency-unreachable libk.so.run-path risk",
    ),
    Case(
        "a dependency moves, and the run path does not",
        f"mkdir a b; so `a|b`/libx.so '{G}'; so libk.so '{F}' -La -Lb -lx -Wl,-rpath,'$ORIGIN/a'",
        OPEN,
        "dependency-unreachable libk.so.run-path risk",
    ),
    Case(
        "a dependency moves with the run path",
        f"mkdir a b; so `a|b`/libx.so '{G}';"
        f"so libk.so '{F}' -La -Lb -lx -Wl,-rpath,'$ORIGIN/`a|b`'",
        OPEN,
        "run-path-changed libk.so compatible",
    ),
    Case(
        "another package's folder leaves the run path",
        OUTSIDE + f"so libk.so '{F}' -L../dep/lib -ldep -Wl,-rpath,'$ORIGIN`/../dep/lib:$ORIGIN|`'",
        OPEN,
        "dependency-unreachable libk.so.run-path risk",
        {"affects": ["libdep.so"]},
    ),
    Case(
        "an idle folder leaves the run path",
        OUTSIDE + f"so libk.so '{F}' {WITH_OUTSIDE}`:'$ORIGIN/../idle':/build/lib|`",
        OPEN,
        "run-path-changed libk.so compatible",
    ),
    Case(
        "a source file is left out of the link",
        f"so libk.so '`{HIDDEN} {G}|` int f() {{ return g() + puts(0); }}'",
        OPEN,
        "import-unresolved libk.so risk",
        {"affects": ["g"]},
    ),
    Case(
        "a Python module loses a function of its own",
        "so libk.so 'int PyLong_FromLong;'; "
        "so ext.so 'int PyInit_ext() { return PyLong_FromLong() `|+ helper()`; }'",
        "$OPEN ./libk.so ./ext.so",
        "import-unresolved ext.so risk",
    ),
    Case(
        "a dependency that is still used is no longer linked",
        f"so libx.so '{G}'; so libk.so 'int f() {{ return g(); }}' `-lx|` -Wl,-rpath,'$ORIGIN'",
        OPEN,
        "import-unresolved libk.so risk; dependency-removed libk.so.libx.so compatible",
    ),
    Case(
        "a missing function is named like the library's own",
        OUTSIDE + f"so libk.so 'int ring_f() {{ return g() `|+ ring_hash()`; }}' {WITH_OUTSIDE}",
        OPEN,
        "import-unresolved libk.so risk",
    ),
    Case(
        "new imports come from a dependency that is not shipped",
        OUTSIDE + "so libk.so 'extern int dep_a, dep_b;"
        f" int dep_f() {{ return dep_a `|+ dep_b + g()`; }}' {WITH_OUTSIDE}",
        OPEN,
        "",
    ),
    Case(
        "new imports are weak, or from a C library that is not linked",
        "so libk.so '__attribute__((weak)) int g();"
        " int f(char *s) { return 1 `|+ g() + strlen(s) + puts(s)`; }' -nostdlib",
        OPEN,
        "",
    ),
    Case(
        "plugins take more from their host",
        f"so ../host.so '{G} int h;'; so plugin.so 'int f() {{ return 1 `|+ g()`; }}';"
        "so libk.so 'extern int h; int e() { return h `|+ g()`; }'",
        "$OPEN ../host.so ./libk.so ./plugin.so",
        "",
    ),
    Case(
        "an archive loses a function",
        f"lib libk.a '{F} `{G}|`'",
        LINK_G,
        "symbol-removed g api-break static-link",
        {"breaks": ["source"]},
    ),
    Case(
        "an object file loses a function",
        f"obj k.o '{F} `{G}|`'",
        f"links '{CALL_G}' k.o",
        "symbol-removed g api-break static-link",
    ),
    Case(
        "an archive loses a hidden function that its header declares",
        f"echo 'int f(void), g(void);' >k.h; lib libk.a '{F} `{G}|`' -fvisibility=hidden",
        LINK_G,
        "symbol-removed g api-break static-link",
    ),
    Case(
        "a function leaves an archive and its header",
        f"echo 'int f(void)`, g(void)|`;' >k.h; lib libk.a '{F} `{G}|`'",
        LINK_G,
        "function-removed g api-break no-symbol",
    ),
    Case(
        "an archive loses a C++ function",
        f"CC='g++ -x c++' lib libk.a '{F} `{G}|`'",
        f"CC='g++ -x c++' {LINK_G}",
        "symbol-removed g api-break static-link",
    ),
    Case(
        "a function moves to another archive",
        f"lib libk.a '{F} `{G}|`'; lib libx.a 'int x; `|{G}`'",
        LINK_G,
        "symbol-moved g api-break static-link",
    ),
    Case(
        "a function moves to another member, and data grows",
        f"obj a.o 'int table[`1|2`] = {{1}}; `{G}|`'; obj b.o '{F} `|{G}`'; ar rcs libk.a a.o b.o",
        LINK_G,
        "",
    ),
    Case(
        "an archive loses what is hidden",
        f"lib libk.a '{G} `{HIDDEN} {F}|`'",
        LINK_G,
        "",
    ),
    Case(
        "an archive loses what no header declares",
        f"echo 'int g(void);' >k.h; lib libk.a '{G} `{F}|`'",
        LINK_G,
        "",
    ),
    Case(
        "an archive loses an internal function that it still calls",
        f"lib libk.a '`{HIDDEN} {F}|` int g() {{ return f(); }}'",
        LINK_G,
        "import-unresolved libk.a risk",
    ),
    Case(
        "an archive loses what its shared twin does not export",
        f"so libk.so '{G}'; lib libk_static.a '{G} `{F}|`'",
        f"links '{CALL_G}' libk_static.a",
        "",
    ),
    Case(
        "twins lose one function",
        f"so libk.so '{F} `{G}|`'; lib libk.a '{F} `{G}|`'",
        LINK_G,
        "symbol-removed g abi-break",
    ),
    Case(
        "only the shared twin loses a function",
        f"so libk.so '{F} `{G}|`'; lib libk.a '{F} {G}'",
        f"links '{CALL_G}' -L. -lk",
        "symbol-removed g abi-break",
    ),
    Case(
        "only the static twin keeps a function that left the header",
        f"echo 'int f(void)`, g(void)|`;' >k.h; so libk.so '{F} `{G}|`'; lib libk.a '{F} {G}'",
        f"links '{CALL_G}' -L. -lk",
        "function-removed g abi-break",
    ),
    Case(
        "only the static twin loses a function",
        f"so libk.so '{F} {G}'; lib libk.a '{F} `{G}|`'",
        LINK_G,
        "symbol-removed g api-break static-link",
    ),
    Case(
        "the static twin is removed",
        f"so libk.so '{G}'; `lib libk.a '{G}'|`",
        LINK_G,
        "library-removed libk.a api-break static-link",
    ),
    Case(
        "both twins are removed",
        f"so libx.so '{F}'; `so libk.so '{G}'; lib libk.a '{G}'|`",
        LINK_G,
        "library-removed libk.so abi-break",
    ),
    Case(
        "a shared library becomes an archive",
        f"`so libk.so|lib libk.a` '{G}'",
        OPEN,
        "library-removed libk.so abi-break; library-added libk.a compatible",
    ),
]


@pytest.fixture(scope="module")
def opener(tmp_path_factory):
    path = tmp_path_factory.mktemp("opener") / "open"
    subprocess.run(["gcc", "-x", "c", "-", "-ldl", "-o", path], input=OPENER.encode(), check=True)
    return path


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_loading_rule(case, tmp_path, opener, ledger):
    outcomes = []
    for side, name in ((OLD, "old"), (NEW, "new")):
        folder = write_files(tmp_path / name, {"README": ""})
        subprocess.run(["bash", "-ec", TOOLS + pick(case.build, side)], cwd=folder, check=True)
        outcomes.append(run(["bash", "-c", f"{TOOLS}OPEN={opener}; {case.witness}"], cwd=folder))
    assert outcomes[OLD].returncode == 0, outcomes[OLD]
    report = Sigtrail(tmp_path).json("diff", "old", "new")
    assert spell(map(describe, report["changes"])) == spell(parse_findings(case.findings))
    assert {key: report["changes"][0][key] for key in case.facts} == case.facts
    assert (outcomes[NEW].returncode == 0) == (report["verdict"] in ("none", "compatible"))
    ledger.check(store_sides(Sigtrail(tmp_path), case.build))
