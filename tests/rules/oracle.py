"""Builds both releases of a fixture, and lets the compiler and the loader judge the findings.

In every text of a fixture, `old|new` between backticks is what differs between the releases.
A finding is written "KIND NAME[.MEMBER] SEVERITY [CIRCUMSTANCE...]".
"""

import os
import subprocess
from dataclasses import dataclass, field

import agreement
from digests import Digests, store_sides
from harness import Sigtrail, build_library, write_files
from sides import NEW, OLD, pick

SAME = "the same findings as with all evidence"

# What the C standard forbids, and older compilers only warn of.
STRICT = [
    "-Werror=implicit-function-declaration",
    "-Werror=incompatible-pointer-types",
    "-Werror=int-conversion",
    "-Werror=discarded-qualifiers",
]

CONSUMER = """{include}
#define CHECK(condition) if (!(condition)) return 1
{support}
int main(void) {{ {use}; return 0; }}
"""


@dataclass(eq=False)
class Case:
    name: str
    header: str  # foo.h; without one, the library is judged by its symbols
    source: str  # libfoo.so
    use: str  # the body of the consumer's main()
    findings: str  # separated by semicolons
    dwarf: str = SAME  # the findings without headers; None where that does not apply
    headers: str = SAME  # the findings without libraries; likewise
    support: str = ""  # what the consumer has before main()
    files: dict = field(default_factory=dict)  # more headers; an empty one is left out
    second_library: str = ""  # the source of libbar.so
    soname: str = "libfoo.so"
    second_soname: str = "libbar.so"
    versions: str = ""  # a version script
    flags: str = ""
    consumer_flags: str = ""
    unshipped: dict = field(default_factory=dict)  # headers that only the compiler gets to see
    unproven: dict = field(default_factory=dict)  # "binary" or "source": why the consumer differs
    unexplained: bool = False  # explain does not follow includes, so it is not asked
    facts: dict = field(default_factory=dict)  # more of the first finding's JSON
    compiler: str = "gcc"
    language: str = "c"

    def inputs(self):
        """All that goes into the releases."""
        libraries = (self.source, self.second_library, self.soname, self.second_soname)
        return (self.header, self.files, libraries, self.versions, self.flags, self.compiler)

    def views(self):
        """Maps each --evidence that applies to the findings expected; the fullest comes first."""
        if not self.header:
            return {"symbols": self.findings}
        views = {
            "symbols,dwarf,headers": self.findings,
            "symbols,dwarf": self.dwarf,
            "headers": self.headers,
        }
        return {
            evidence: self.findings if findings is SAME else findings
            for evidence, findings in views.items()
            if findings is not None
        }


def cxx_case(name, header, *fields, **options):
    """The namespace shows the header to be C++ where no library is at hand to say so."""
    return Case(
        name, "namespace lib {} " + header, *fields, compiler="g++", language="c++", **options
    )


@dataclass
class Trial:
    reports: dict  # by evidence
    broken: dict  # "binary" or "source": what went wrong
    rebuilt_works: bool
    digests: Digests
    opinions: dict  # "binary" or "source": what compat and explain say


def parse_findings(text):
    return [tuple(finding.split()) for finding in text.split(";") if finding.strip()]


def spell(findings):
    return "\n".join(sorted(map(" ".join, findings)))


def include_line(case):
    return '#include "foo.h"' if case.header else ""


def build_release(case, side, folder):
    headers = {
        name: pick(text, side) for name, text in {"foo.h": case.header, **case.files}.items()
    }
    write_files(folder, {name: text + "\n" for name, text in headers.items() if text})
    toolchain = {"compiler": case.compiler, "language": case.language}
    if second := pick(case.second_library, side):
        soname = pick(case.second_soname, side)
        build_library(folder / soname, second, f"-Wl,-soname,{soname}", **toolchain)
    soname = pick(case.soname, side)
    flags = ["-g", "-w", "-L.", "-Wl,--no-as-needed", f"-Wl,-soname,{soname}"]
    if versions := pick(case.versions, side):
        write_files(folder, {"foo.map": versions})
        flags.append("-Wl,--version-script=foo.map")
    flags.append(f"-I{folder.parent / 'unshipped'}")
    source = f"{include_line(case)}\n{pick(case.source, side)}\n"
    build_library(folder / soname, source, *flags, *pick(case.flags, side).split(), **toolchain)


def run(command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def write_consumer(case, folder):
    source = CONSUMER.format(include=include_line(case), support=case.support, use=case.use)
    name = "use.c" if case.language == "c" else "use.cpp"
    return write_files(folder, {name: source}) / name


def build_consumer(case, source, release, program):
    flags = [*(STRICT if case.language == "c" else []), f"-I{release}", "-Wl,--as-needed"]
    flags += [f"-I{release.parent / 'unshipped'}", *case.consumer_flags.split()]
    inputs = [source, "-x", "none", *sorted(release.glob("lib*.so*"))[::-1]]
    return run([case.compiler, *flags, *inputs, "-o", program])


def run_consumer(program, release):
    environment = {**os.environ, "LD_LIBRARY_PATH": str(release), "LD_BIND_NOW": "1"}
    return run([program], env=environment, cwd=release, timeout=60)


def try_case(case, folder):
    old, new, built, rebuilt = (folder / name for name in ("old", "new", "built", "rebuilt"))
    write_files(folder / "unshipped", case.unshipped)
    build_release(case, OLD, old)
    build_release(case, NEW, new)
    source = write_consumer(case, folder)
    control = build_consumer(case, source, old, built)
    assert control.returncode == 0, control.stderr
    assert run_consumer(built, old).returncode == 0, "the consumer must work with OLD"

    broken = {}
    if (upgraded := run_consumer(built, new)).returncode:
        broken["binary"] = f"exit {upgraded.returncode} {upgraded.stderr}"
    if (rebuild := build_consumer(case, source, new, rebuilt)).returncode:
        broken["source"] = rebuild.stderr
    sigtrail = Sigtrail(folder)
    digests = store_sides(sigtrail, case.inputs())
    consumers = {"binary": built, "source": source} if case.header else {"binary": built}
    return Trial(
        {view: sigtrail.json("diff", old, new, "--evidence", view) for view in case.views()},
        broken,
        rebuilt.exists() and run_consumer(rebuilt, new).returncode == 0,
        digests,
        {
            way: agreement.ask(sigtrail, consumer, "" if case.unexplained else broken.get(way, ""))
            for way, consumer in consumers.items()
        },
    )


def describe(change):
    subject = ".".join(filter(None, (change["name"], change["member"])))
    return (change["kind"], subject, change["severity"], *change["circumstances"])


def judge(case, trial):
    """Asserts that the findings are those expected, and that the consumer bears them out."""
    fullest, *others = case.views()
    changes = trial.reports[fullest]["changes"]
    assert spell(map(describe, changes)) == spell(parse_findings(case.findings))
    assert {key: changes[0][key] for key in case.facts} == case.facts
    for view in others:
        found = spell(describe(change)[:3] for change in trial.reports[view]["changes"])
        assert found == spell(each[:3] for each in parse_findings(case.views()[view])), view

    claimed = {broken for change in changes for broken in change["breaks"]}
    assert claimed ^ set(trial.broken) == set(case.unproven), trial.broken
    if trial.reports[fullest]["verdict"] in ("none", "compatible"):
        assert trial.rebuilt_works
    for way, opinions in trial.opinions.items():
        agreement.check(opinions, way in trial.broken, way not in case.unproven)
