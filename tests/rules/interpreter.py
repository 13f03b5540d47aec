"""Writes both releases of a Python fixture, and lets CPython judge the findings.

Texts and findings are written as in oracle.py. Names leave out the package, `pkg`, and a private
finding has its severity in parentheses.
"""

import sys
from dataclasses import dataclass, field

import agreement
from digests import store_sides
from harness import Sigtrail, write_files
from oracle import describe, parse_findings, run, spell
from sides import NEW, OLD, pick

CONSUMER = """
import ast, sys
sys.path[:0] = [sys.argv[1], sys.argv[1] + "/../other"]
scope = {}
exec("from pkg import *; import pkg", scope)
*steps, last = ast.parse(sys.argv[2]).body
exec(compile(ast.Module(steps, []), "use", "exec"), scope)
print(repr(eval(compile(ast.Expression(last.value), "use", "eval"), scope)))
"""


@dataclass(eq=False)
class Case:
    name: str
    source: str  # pkg/__init__.py
    use: str  # statements after `from pkg import *`; the last is the consumer's result
    findings: str
    files: dict = field(default_factory=dict)  # more of the package; an empty one is left out
    hint: str = None  # that of the first finding
    other: str = ""  # the source of `base`, another package
    stores_other: bool = False

    def views(self):
        return {"python": self.findings}


def write_release(case, side, folder):
    files = {name: text for name, both in case.files.items() if (text := pick(both, side))}
    write_files(folder / "pkg", {"__init__.py": pick(case.source, side) + "\n", **files})
    return folder


def consume(case, release):
    return run([sys.executable, "-ISB", "-c", CONSUMER, release, case.use], timeout=60)


def describe_python(change):
    kind, subject, severity, *circumstances = describe(change)
    severity = severity if change["public"] else f"({severity})"
    return (kind, subject.removeprefix("pkg."), severity, *circumstances)


def judge(case, folder, ledger):
    """Asserts that the findings are those expected, and that the consumer bears them out."""
    old, new = write_release(case, OLD, folder / "old"), write_release(case, NEW, folder / "new")
    sigtrail = Sigtrail(folder)
    write_files(folder, {"other/base/__init__.py": case.other})
    if case.stores_other:
        sigtrail.run("add", "other", "--package", "base", "--version", "1", status=0)
    report = sigtrail.json("diff", old, new, "--all")
    changes = report["changes"]
    assert report["gaps"] == []
    assert spell(map(describe_python, changes)) == spell(parse_findings(case.findings))
    assert case.hint is None or changes[0]["hint"] == case.hint
    ledger.check(
        store_sides(
            sigtrail,
            (case.source, case.files, case.other) if case.other else (case.source, case.files),
        )
    )

    before, after = consume(case, old), consume(case, new)
    assert before.returncode == 0, before.stderr
    broken = after.returncode != 0 or after.stdout != before.stdout
    assert broken == any(change["severity"] == "api-break" for change in changes), after.stderr
    consumer = write_files(folder, {"use.py": f"from pkg import *\nimport pkg\n{case.use}\n"})
    agreement.check(agreement.ask(sigtrail, consumer / "use.py", after.stderr), broken)
