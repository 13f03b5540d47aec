"""Makes up releases for the scripts that measure, and writes them to disk."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

Files = dict[str, str]


def lines(template: str, numbers: Iterable[int]) -> str:
    """The template once for each number: @ stands for the number, and ^ for the next."""
    return "".join(template.replace("@", str(i)).replace("^", str(i + 1)) + "\n" for i in numbers)


def shared_names(package: int, version: int) -> Files:
    """A release of pkg0, pkg1 and so on, which all have the same classes and methods.

    From version 1 on, each `forward` lacks `x`, and each version renames another parameter.
    """
    template = (
        "class Model@:\n"
        "    def __init__(self, config): ...\n"
        f"    def forward(self, inputs, {'' if version else 'x=None, '}mask{version}=None): ...\n"
        "    def generate(self, length=1): ...\n"
        "    def save(self, path): ..."
    )
    return {
        f"pkg{package}/__init__.py": lines("from .models import Model@", range(10)),
        f"pkg{package}/models.py": lines(template, range(10)),
    }


def write_release(folder: Path, files: Files) -> None:
    """Assembly and C become libraries, and leave no source or header behind."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        if path.suffix in (".s", ".c"):
            options = ["-g", "-fPIC"] if path.suffix == ".c" else ["-s", "-Wa,--noexecstack"]
            link = ["-shared", "-nostdlib", "-o", str(path.with_suffix(".so"))]
            subprocess.run(["cc", *options, *link, path], check=True)
            for source in path, *folder.glob("*.h"):
                source.unlink()
