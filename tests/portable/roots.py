"""Root file systems with next to nothing in them, and commands run there by an ordinary user."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from harness import ROOT

USER = 1000
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
# What leads a client to this site's mirror of a registry.
INHERITED = ("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "http_proxy", "https_proxy", "no_proxy")


def only(pattern):
    found = list((ROOT / "dist").glob(pattern))
    assert len(found) == 1, f"run scripts/wheel first: dist/ has no single {pattern}"
    return found[0]


class Root:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.home = self.folder / "home/user"
        for name in ("proc", "dev", "tmp", "home/user"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o755)
        (self.folder / "tmp").chmod(0o1777)
        os.chown(self.home, USER, USER)

    def share_network(self):
        for name in ("/etc/resolv.conf", "/etc/hosts", CERTIFICATES):
            (self.folder / name[1:]).unlink(missing_ok=True)
            shutil.copyfile(name, self.folder / name[1:])

    def run(self, line, status=0, **environment):
        """Runs a program, not a shell, since a root may have none."""
        variables = {
            **{name: os.environ[name] for name in INHERITED if name in os.environ},
            "HOME": "/home/user",
            "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
            "PIP_CERT": CERTIFICATES,
            **environment,
        }
        enter = 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && exec "$@"'
        done = subprocess.run(
            ["unshare", "--mount", "--pid", "--fork", "sh", "-c", enter, self.folder]
            + ["env", "-i", *(f"{name}={value}" for name, value in variables.items())]
            + [shutil.which("unshare"), f"--root={self.folder}", "--wd=/home/user"]
            + [f"--setuid={USER}", f"--setgid={USER}", *shlex.split(line)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done


def debian_12(folder):
    """Python and nothing to compile with. The first download is kept."""
    kept = ROOT / "build-wheel/debian-12"
    if not kept.is_dir():
        unfinished = kept.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        wanted = ["--variant=minbase", "--include=python3-venv,ca-certificates"]
        subprocess.run(["debootstrap", *wanted, "bookworm", unfinished], check=True)
        unfinished.rename(kept)
    subprocess.run(["cp", "--archive", "--no-target-directory", kept, folder], check=True)
    root = Root(folder)
    root.share_network()
    return root


def oldest_glibc(folder):
    """The C library that the wheel's tag names, and nothing else."""
    (sysroot,) = ROOT.glob("build-wheel/libraries/*-conda-linux-gnu/sysroot")
    shutil.copytree(sysroot / "lib64", folder / "lib64", symlinks=True)
    (folder / "lib").symlink_to("lib64")
    return Root(folder)
