"""Packs files the way that vendors do, and reads back what sigtrail made of them."""

import base64
import contextlib
import functools
import http.server
import io
import json
import os
import resource
import signal
import socket
import subprocess
import tarfile
import threading
import zipfile
from pathlib import Path

from harness import Sigtrail

HEADER = "int declared_function(int count);\n"
SOURCE = "int exported_function(void) { return 1; }\n"


def link(name, target, kind=tarfile.SYMTYPE):
    entry = tarfile.TarInfo(name)
    entry.type, entry.linkname = kind, str(target)
    return entry


def tar_bytes(files, compression="", links=()):
    """Links come first, so that files can try to pass through them."""
    if compression == "zst":
        plain = tar_bytes(files, links=links)
        return subprocess.run(["zstd"], input=plain, capture_output=True, check=True).stdout
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for entry in links:
            archive.addfile(entry)
        for name, content in files.items():
            content = content if isinstance(content, bytes) else content.encode()
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def zip_bytes(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def wheel_bytes(name, version, files, metadata=""):
    info = f"{name}-{version}.dist-info"
    fields = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}"
    return zip_bytes({**files, f"{info}/METADATA": fields, f"{info}/WHEEL": "Wheel-Version: 1.0\n"})


def conda_bytes(index, files):
    stem = "{name}-{version}-{build}".format(**index)
    info = {
        "info/index.json": json.dumps(index),
        "info/files": "".join(f"{name}\n" for name in files),
        "info/test/check.h": "int recipe_function(void);\n",
    }
    members = {
        "metadata.json": '{"conda_pkg_format_version": 2}',
        f"pkg-{stem}.tar.zst": tar_bytes(files, "zst"),
        f"info-{stem}.tar.zst": tar_bytes(info, "zst"),
    }
    return zip_bytes(members, zipfile.ZIP_STORED)


def snapshot_of(sigtrail, *arguments, **environment):
    output = sigtrail.folder / "dumped.snapshot"
    sigtrail.run("dump", *arguments, "-o", output, status=0, **environment)
    return output.read_text(encoding="utf-8")


def refusal_of(sigtrail, *arguments, **environment):
    return sigtrail.error("dump", *arguments, "-o", "refused.snapshot", **environment)


def identity_of(sigtrail, release, **environment):
    side = sigtrail.json("diff", release, release, **environment)["new"]
    return side["package"], side["version"]


class Handler(http.server.SimpleHTTPRequestHandler):
    def __init__(self, *arguments, login, midway, **options):
        self.login, self.midway = login, midway
        super().__init__(*arguments, **options)

    def send_head(self):
        expected = self.login and "Basic " + base64.b64encode(self.login.encode()).decode()
        if not expected or self.headers["Authorization"] == expected:
            return super().send_head()
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="packages"')
        self.end_headers()
        return None

    def log_message(self, *arguments):
        pass

    def copyfile(self, source, outputfile):
        with contextlib.suppress(ConnectionError):
            if self.midway and self.path.endswith((".whl", ".conda")):
                outputfile.write(source.read(100))
                self.midway()
            super().copyfile(source, outputfile)


@contextlib.contextmanager
def serving(folder, login=None, midway=None):
    """Gives the URL of a local web server for `folder`.

    It demands `login` ("user:password"), and calls `midway` during each download of a package.
    """
    handler = functools.partial(Handler, directory=folder, login=login, midway=midway)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def dead_server():
    """Gives "host:port" of a socket that is ours and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield "{}:{}".format(*reserved.getsockname())


def using_index(url):
    """The environment in which pip knows no index but this one."""
    return {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": url,
        "PIP_EXTRA_INDEX_URL": "",
        "PIP_FIND_LINKS": "",
        "PIP_RETRIES": "0",
        "SIGTRAIL_CACHE": "",
        "no_proxy": "127.0.0.1",
    }


def slow_header(unit=""):
    """It keeps the compiler busy for ever, through names that only the compiler can see."""
    steps = (f"#define M{level + 1} M##{level} M##{level}\n" for level in range(60))
    return f"#define M0 {unit}\n#define HOLD(x) x\n" + "".join(steps) + "HOLD(M60)\n"


def start(sigtrail, *arguments, file_size=None, **environment):
    """Starts the program in a session of its own, with `tmp` in its folder as TMPDIR."""

    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it
        if file_size:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))

    (sigtrail.folder / "tmp").mkdir(exist_ok=True)
    environment = {**sigtrail.environment, **environment, "TMPDIR": str(sigtrail.folder / "tmp")}
    program = Sigtrail(sigtrail.folder, **environment)
    return program.start(*arguments, prepare=prepare, start_new_session=True)


def survivors(run):
    """The commands that still run in the session of a started program."""
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            name, fields = status.read_text(errors="replace").rsplit(")", 1)
            state, _, _, session = fields.split()[:4]
            if int(session) == run.pid and state != "Z":
                found.append(name)
    return found


def kept_files(sigtrail):
    """The files with content in the cache, and all that is in `tmp`."""
    cached = [path for path in (sigtrail.folder / "cache").rglob("*") if path.is_file()]
    temporary = (sigtrail.folder / "tmp").rglob("*")
    return sorted([*(path for path in cached if path.stat().st_size), *temporary])


def assert_kept_nowhere(sigtrail, secret):
    for path in [*sigtrail.folder.glob("sigtrail.db*"), *(sigtrail.folder / "cache").rglob("*")]:
        assert secret not in path.name
        assert path.is_dir() or secret.encode() not in path.read_bytes(), path
