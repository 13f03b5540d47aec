"""Serves a published index over loopback, and rewrites its files."""

import hashlib
import json
import os
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

MANIFEST = "sigtrail-index.json"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        with suppress(ConnectionError):
            if not self.server.intercept(self):
                super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, certificate=None):
    """The server has a `url` and its `requests`. `intercept` may answer one, and return true.

    With a `certificate`, a file that holds its key too, it speaks HTTPS.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.url = f"http{'s' if certificate else ''}://127.0.0.1:{server.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.requests, server.intercept = [], lambda request: False
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            with mock.patch.dict(os.environ, no_proxy="127.0.0.1"):
                yield server
        finally:
            server.shutdown()


def make_certificate(path):
    """Self-signed, for the address that `serving` uses."""
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout - -out -".split()
    names = ["-subj", "/CN=index", "-addext", "subjectAltName=IP:127.0.0.1"]
    made = subprocess.run(
        ["openssl", "req", "-x509", *key, *names], capture_output=True, check=True
    )
    path.write_bytes(made.stdout)
    return path


def zstd(data, *options):
    command = ["zstd", "-qc", *options]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def entries(folder):
    return {
        each["package"]: each for each in json.loads((folder / MANIFEST).read_text())["packages"]
    }


def change_entry(folder, name="demo", /, **fields):
    listed = entries(folder)
    listed[name].update(fields)
    (folder / MANIFEST).write_text(json.dumps({"format": 1, "packages": list(listed.values())}))


def history_file(folder, package="demo"):
    return folder / entries(folder)[package]["file"]


def read_history(folder, package="demo"):
    return zstd(history_file(folder, package).read_bytes(), "-d")


def write_history(folder, plain, package="demo"):
    """Replaces the file, and has the manifest vouch for it."""
    packed = zstd(plain)
    history_file(folder, package).write_bytes(packed)
    checksum = hashlib.sha256(packed).hexdigest()
    change_entry(folder, package, sha256=checksum, size=len(packed), unpacked_size=len(plain))
