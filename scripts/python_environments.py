"""Installs a release with its dependencies, and puts questions to a CPython that imports it."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from extension_cache import CACHE, ROOT, cached, digest, wheel

PROBE = ROOT / "scripts/python_probe.py"
UV = "uv==0.9.9"
# No import may need a network, a GPU or a display.
SETTINGS = dict(HF_HUB_OFFLINE="1", JAX_PLATFORMS="cpu", KERAS_BACKEND="jax", MPLBACKEND="agg")


def uv_install(folder: Path, *arguments: str) -> None:
    """uv links files from its cache, so that environments share their copy of torch."""
    command = [str(wheel(UV) / "bin/uv"), "pip", "install", "-q", "--native-tls"]
    command += [f"--cache-dir={CACHE / 'uv'}", f"--python={sys.executable}"]
    subprocess.run([*command, "--only-binary=:all:", f"--target={folder}", *arguments], check=True)


def install(requirements: list[str], before: str) -> Path:
    name = requirements[0].replace("==", "-")
    return cached(
        f"environments/{name}-{digest(requirements, before)}",
        lambda folder: uv_install(folder, f"--exclude-newer={before}", *requirements),
    )


def install_pins(title: str, pins: list[str], before: str | None = None) -> Path:
    """Installs the pins whether or not they fit, and with `before` their dependencies too."""

    def fill(folder: Path) -> None:
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as overrides:
            overrides.write("\n".join(pins))
            overrides.flush()
            resolving = [f"--exclude-newer={before}", f"--overrides={overrides.name}"]
            uv_install(folder, *(resolving if before else ["--no-deps"]), *pins)

    return cached(f"stacks/{title}-{digest(pins, before)}", fill)


def top_level_modules(site: Path) -> list[str]:
    names = {path.name.partition(".")[0] for path in site.glob("*.py")}
    names |= {path.parent.name for path in site.glob("*/__init__.py")}
    return sorted(name for name in names if name.isidentifier())


def python_in(site: Path, statement: str) -> list[str]:
    """A command that runs the statement with these packages alone. `load` opens a library."""
    prelude = f"import ctypes, site; site.addsitedir({str(site)!r})\n"
    prelude += f"def load(file): ctypes.CDLL({str(site)!r} + '/' + file)\n"
    return [sys.executable, "-I", "-S", "-c", prelude + statement]


class Side:
    """One importable release. Answers are kept, since importing can take minutes."""

    def __init__(self, folder: Path, module: str, answers: Path) -> None:
        self.folder, self.module = folder, module
        self.file = answers / f"{folder.name}-{digest(PROBE)}.json"
        self.known: dict[str, Any] = json.loads(self.file.read_text()) if self.file.exists() else {}

    def ask(self, verb: str, subjects: list[Any]) -> list[Any]:
        """The answers of python_probe's function `verb`, one for each subject."""
        keys = [json.dumps([verb, each]) for each in subjects]
        if missing := [key for key in dict.fromkeys(keys) if key not in self.known]:
            self.known.update(zip(missing, self.probe(missing), strict=True))
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.write_text(json.dumps(self.known))
        return [self.known[key] for key in keys]

    def probe(self, questions: list[str]) -> Any:
        command = [sys.executable, "-I", "-S", str(PROBE), str(self.folder), self.module]
        text = "\n".join(questions).encode()
        return json.loads(subprocess.check_output(command, input=text, env=os.environ | SETTINGS))
