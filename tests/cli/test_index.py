"""What site publishes as an index, and what reading one adds to a database."""

import base64
import hashlib
import random
import shutil
from pathlib import Path

import pytest
from harness import ROOT, Sigtrail, build_library, write_files
from indexes import (
    MANIFEST,
    entries,
    history_file,
    make_certificate,
    read_history,
    serving,
    write_history,
)
from packaging_tools import dead_server, using_index
from stack_tools import install
from stored import HEADER, add, count_rows, function, random_release, snapshot, sql, versions


@pytest.fixture
def publisher(tmp_path):
    (tmp_path / "publisher").mkdir()
    return Sigtrail(tmp_path / "publisher")


def publish(publisher, *options):
    publisher.run("site", "-o", "public", *options, status=0)
    return publisher.folder / "public"


def add_wheel(sigtrail, package, version, files, requires="numpy>=1.20"):
    metadata = f"Name: {package}\nVersion: {version}\nRequires-Dist: {requires}\n"
    files = {f"{package}-{version}.dist-info/METADATA": metadata, **files}
    folder = write_files(sigtrail.folder / f"{package}-{version}", files)
    archive = Path(shutil.make_archive(folder, "zip", folder))
    sigtrail.run("add", archive.rename(f"{folder}-py3-none-any.whl"), status=0)


@pytest.fixture
def public(publisher):
    for version, names in {"1.0": "old", "1.1": "old new", "2.0": "new"}.items():
        source = "".join(f"def {name}(x): pass\n" for name in names.split())
        add_wheel(publisher, "imagekit", version, {"ikit/__init__.py": source})
    add_wheel(publisher, "other", "1.0", {"other.py": "def old(): pass\n"})
    return publish(publisher)


def test_the_manifest_has_checksums_and_what_each_package_offers(publisher, public):
    header = "int kitOpen(void);\n"
    folder = write_files(publisher.folder / "kit", {"include/kit/io.h": header})
    source = "namespace std { void swap() {} } namespace kit { void open() {} }"
    build_library(folder / "libkit.so.1", source, "-Wl,-soname,libkit.so.1", language="c++")
    publisher.run("add", folder, "--package", "kit", "--version", "1", status=0)
    listed = entries(publish(publisher))
    offers = {
        name: [entry[field] for field in ("modules", "libraries", "headers", "symbols")]
        for name, entry in listed.items()
    }
    assert offers == {
        "imagekit": [["ikit"], [], [], []],
        "kit": [[], ["libkit.so"], ["kit/"], ["kit"]],
        "other": [["other"], [], [], []],
    }
    for name, entry in listed.items():
        packed = history_file(public, name).read_bytes()
        assert (entry["sha256"], entry["size"]) == (hashlib.sha256(packed).hexdigest(), len(packed))
        assert entry["unpacked_size"] == len(read_history(public, name))


def test_publishing_again_removes_only_its_own_old_files(publisher, public):
    write_files(public, {"histories/mine.history.zst": "mine"})
    before = entries(public)
    publisher.run("remove", "imagekit@1.0", status=0)
    after = entries(publish(publisher))
    assert after["other"] == before["other"] and after["imagekit"] != before["imagekit"]
    files = {f"histories/{path.name}" for path in (public / "histories").iterdir()}
    assert files == {entry["file"] for entry in after.values()} | {"histories/mine.history.zst"}
    assert list(entries(publish(publisher, "--package", "other"))) == ["other"]
    (public / MANIFEST).write_text("mine")
    assert "did not write this" in publisher.error("site", "-o", public)
    assert (public / MANIFEST).read_text() == "mine"


def test_a_release_with_an_unsafe_name_is_left_out_with_a_note(publisher):
    for version in "1!2.0+cu128", '"3;ls"':
        add(publisher, version, HEADER)
    assert "demo 3;ls is left out" in publisher.run("site", "-o", "public", status=0).stderr
    assert entries(publisher.folder / "public")["demo"]["releases"] == 1


def test_a_damaged_database_is_not_published(publisher):
    add(publisher, "1", HEADER, function("f", "long"))
    sql(publisher.database, "UPDATE contents SET bytes = replace(bytes, 'long', 'char')")
    assert "demo 1 is damaged" in publisher.error("site", "-o", "public")
    assert not (publisher.folder / "public" / MANIFEST).exists()


@pytest.mark.parametrize("seed", range(4))
def test_importing_beside_own_releases_is_like_adding_each(sigtrail, publisher, tmp_path, seed):
    rng = random.Random(seed)
    numbers = [f"1.{minor}" for minor in range(5, 15)]
    theirs = {each: random_release(publisher, each, rng) for each in rng.sample(numbers, 7)}
    own = {each: random_release(sigtrail, each, rng) for each in rng.sample(numbers, seed * 2)}
    (tmp_path / "direct").mkdir()
    direct = Sigtrail(tmp_path / "direct")
    for file in theirs.values():
        publisher.run("add", file, status=0)
    for file in own.values():
        sigtrail.run("add", file, status=0)
        direct.run("add", file, status=0)
    for file in theirs.values():
        direct.run("add", file, status=(0, 2))  # refused where it would replace a release

    sigtrail.run("db", "merge", publish(publisher), status=0)
    sigtrail.run("db", "verify", status=0)
    for question in ("list",), ("search", "--since", "0", "--all"), ("when", "f"), ("show", "g"):
        assert sigtrail.json(*question) == direct.json(*question)
    for table in "spans", "contents", "line_tables", "comparisons", "changes":
        assert count_rows(sigtrail, table) == count_rows(direct, table)
    assert entries(publish(sigtrail)) == entries(publish(direct))


def test_all_that_is_known_of_a_release_travels_but_no_tracked_source(sigtrail, publisher):
    lines = ['requirements pypi ">=3.9"', "requirement numpy<2", "gap headers b.h broken", HEADER]
    add(publisher, "1", *lines, function("f"), "lines a.h 7", more="origin=a.whl date=2025-06-12")
    add(publisher, "4", HEADER)
    rows = "('demo', '2', 'x86_64', 'broken'), ('demo', '3', 'x86_64', 'theirs')"
    sql(publisher.database, f"INSERT INTO missing VALUES{rows}")
    sql(publisher.database, "INSERT INTO tracked VALUES('demo', 'git:stranger', NULL)")
    add(sigtrail, "5", HEADER)
    sql(sigtrail.database, "INSERT INTO missing VALUES('demo', '3', 'x86_64', NULL)")

    public = publish(publisher)
    assert b"stranger" not in read_history(public)
    assert sigtrail.json("db", "merge", public, status=0)["added"] == 2
    assert sigtrail.text("dump", "demo@1") == publisher.text("dump", "demo@1")
    missing = sql(sigtrail.database, "SELECT version, reason FROM missing")
    assert missing == [("2", "broken"), ("3", None)]
    assert count_rows(sigtrail, "tracked") == 0


def test_comparisons_are_copied_unless_another_version_made_them(sigtrail, publisher):
    add(publisher, "1", HEADER, function("f"))
    add(publisher, "2", HEADER)
    sql(
        publisher.database,
        "UPDATE contents SET bytes = 'as published' WHERE id = (SELECT abs(old_text) FROM changes)",
    )
    ((current,),) = sql(publisher.database, "SELECT diff_version FROM comparisons")
    public = publish(publisher)
    sigtrail.run("db", "merge", public, status=0)
    assert sql(sigtrail.database, "SELECT old_text FROM v_changes") == [("as published",)]

    later = read_history(public).replace(b"+%d\0\n" % current, b"+999\0\n", 1)
    write_history(public, later.replace(b"function-removed", b"a-later-kind"))
    sigtrail.run("db", "merge", public, "--db", "again.db", status=0)
    changes = sql(sigtrail.folder / "again.db", "SELECT kind, old_text FROM v_changes")
    assert changes == [("function-removed", "int f(void)")]


def test_an_index_never_replaces_a_release(sigtrail, publisher):
    add(publisher, "1", HEADER, function("theirs"))
    own = snapshot(sigtrail, "1", HEADER, function("mine"))
    sigtrail.run("add", own, status=0)
    assert sigtrail.json("db", "merge", publish(publisher), status=0)["unchanged"] == 1
    assert "never replaces" in sigtrail.error("db", "merge", publish(publisher), "--replace")
    assert sigtrail.text("dump", "demo@1") == sigtrail.text("dump", own)


def mark_unfinished(sigtrail, evidence, *marked):
    for version in marked:
        rows = f"SELECT digest, '{evidence}' FROM releases WHERE version = '{version}'"
        sql(sigtrail.database, f"INSERT INTO unfinished {rows}")


def test_a_provisional_release_gives_way_only_to_a_fuller_one(sigtrail, publisher):
    for version in "12345":
        add(publisher, version, HEADER, function("theirs"), variant="x86_64")
    mark_unfinished(publisher, "symbols", "3", "5")
    for version in "123":
        add(sigtrail, version, HEADER, function("mine"))
    add(sigtrail, "4", HEADER, function("mine"), evidence="headers python")
    mark_unfinished(sigtrail, "symbols", "2", "3", "4")

    sigtrail.run("db", "merge", publish(publisher), status=0)
    present = sigtrail.json("when", "theirs")["matches"][0]["present"]
    assert present == [["2", "2"], ["5", "5"]]
    marked = "SELECT version FROM releases JOIN unfinished USING(digest) ORDER BY 1"
    assert sql(sigtrail.database, marked) == [("3",), ("4",), ("5",)]
    sigtrail.run("db", "verify", status=0)


def downloads(server):
    """The packages whose files were asked for since the last call."""
    paths = [request.path for request in server.requests if MANIFEST not in request.path]
    server.requests.clear()
    return [Path(path).name.split("-")[0] for path in paths]


def test_a_file_is_downloaded_again_only_after_a_change(sigtrail, publisher, public):
    with serving(public) as server:

        def merge():
            sigtrail.run("db", "merge", server.url, status=0)
            return downloads(server)

        assert merge() == ["imagekit", "other"]
        add_wheel(sigtrail, "imagekit", "0.9", {"ikit/__init__.py": ""})
        assert merge() == []
        add_wheel(publisher, "imagekit", "2.1", {"ikit/__init__.py": ""})
        publish(publisher)
        assert merge() == ["imagekit"]
        sigtrail.run("remove", "other", status=0)
        assert merge() == ["other"]
    assert count_rows(sigtrail, "releases") == 6


NO_OLD = "ImportError: cannot import name 'old' from 'ikit'"


def test_a_question_imports_only_its_package_and_only_once(sigtrail, public):
    with serving(public) as server:
        for expected in ["imagekit"], []:
            (found,) = sigtrail.json("explain", NO_OLD, "--index", server.url, status=0)["findings"]
            assert (found["version"], found["requirement"]) == ("2.0", "imagekit>=1.0,<=1.1")
            assert downloads(server) == expected
        sigtrail.run("when", "elsewhere.old", "--index", server.url, status=1)
        assert downloads(server) == []


def test_a_hint_without_its_subject_is_dropped(sigtrail, public):
    plain = read_history(public, "imagekit")
    assert b"+none\0-" in plain
    write_history(public, plain.replace(b"+none\0-", b"+note\0-"), "imagekit")
    assert "2.0" in sigtrail.text("explain", NO_OLD, "--index", public, status=0)
    assert sql(sigtrail.database, "SELECT DISTINCT hint_kind FROM change_types") == [("none",)]


def test_when_compat_and_doctor_answer_from_an_empty_database(sigtrail, public):
    site = sigtrail.folder / "site-packages"
    install(site, "imagekit", "2.0", {"ikit/__init__.py": "def new(x): pass\n"})
    install(site, "app", "1.0", {"app/__init__.py": "from ikit import old\n"})
    with serving(public) as server:

        def ask(command, subject):
            sigtrail.database.unlink(missing_ok=True)
            return sigtrail.json(command, subject, "--index", server.url)

        assert ask("when", "ikit.new")["matches"][0]["present"] == [["1.1", "2.0"]]
        (package,) = ask("compat", site / "app")["packages"]
        assert [blocker["name"] for blocker in package["blockers"]] == ["ikit.old"]
        assert ask("doctor", site)["problems"][0]["fixes"][0]["requirement"] == "imagekit==1.1"


def test_a_symbol_a_library_and_a_header_find_their_package(sigtrail, publisher):
    for version, name in ("1", "kitOpen"), ("2", "kitStart"):
        folder = write_files(publisher.folder / version, {"include/kit/io.h": f"int {name}(void);"})
        build_library(folder / "libkit.so.1", f"int {name}(void) {{}}", "-Wl,-soname,libkit.so.1")
        publisher.run("add", folder, "--package", "toolkit", "--version", version, status=0)
    public = publish(publisher)
    for name in "kitOpen", "libkit.so.1", "kit/io.h":
        sigtrail.database.unlink(missing_ok=True)
        answer = sigtrail.json("when", name, status=0, SIGTRAIL_INDEX=str(public))
        assert answer["matches"][0]["package"] == "toolkit"


def test_an_index_out_of_reach_is_passed_over_but_not_a_damaged_one(sigtrail, public):
    with dead_server() as address:
        url = f"http://ann:s3cret@{address}"
        offline = using_index(f"http://{address}")
        message = sigtrail.error("explain", NO_OLD, "--index", url, **offline)
        assert f"http://{address}/{MANIFEST}" in message
        message += sigtrail.error("explain", NO_OLD, "--index", url.removeprefix("http://"))
        done = sigtrail.run("when", "ikit.old", "--index", url, "--fetch", status=(1, 2), **offline)
        assert "going on without the index" in done.stderr
        assert "s3cret" not in message + done.stderr

        file = history_file(public, "imagekit")
        file.write_bytes(file.read_bytes()[::-1])
        assert "checksum" in sigtrail.error(
            "explain", NO_OLD, "--index", public, "--fetch", **offline
        )


def test_each_way_to_name_a_folder(sigtrail, public):
    folder = shutil.copytree(public, sigtrail.folder / "team index")
    manifest = folder / MANIFEST
    manifest.write_bytes(b"\xef\xbb\xbf" + manifest.read_bytes().replace(b"\n", b"\r\n"))
    for number, name in enumerate(["team index/", manifest, folder.as_uri()]):
        assert sigtrail.json("db", "merge", name, "--db", f"{number}.db", status=0)["added"] == 4


def test_credentials_reach_the_server_and_nothing_else(sigtrail, public):
    with serving(public.parent) as server:
        url = server.url.replace("//", "//ann:s3cret@") + "/public/?token=s3cret"
        done = sigtrail.run("db", "merge", url, status=0)
        assert len(server.requests) == 3
        for request in server.requests:
            assert request.path.endswith("?token=s3cret")
            assert base64.b64decode(request.headers["Authorization"].split()[1]) == b"ann:s3cret"
        printed = done.stdout + done.stderr
        for old, new in ("public", "gone"), ("http", "ftp"), ("ann:", "ann:a b"):
            printed += sigtrail.error("db", "merge", url.replace(old, new))
    assert "s3cret" not in printed and b"s3cret" not in sigtrail.database.read_bytes()
    assert f"{server.url}/gone/{MANIFEST}: the server answered with HTTP status 404" in printed


def test_a_redirect_is_followed(sigtrail, public):
    def move(request):
        if request.path.startswith("/old/"):
            request.send_response(301)
            request.send_header("Location", request.path.removeprefix("/old"))
            request.end_headers()
            return True

    with serving(public) as server:
        server.intercept = move
        assert sigtrail.json("db", "merge", f"{server.url}/old", status=0)["added"] == 4


def test_https_needs_a_certificate_that_is_trusted(sigtrail, public, tmp_path):
    certificate = make_certificate(tmp_path / "index.pem")
    with serving(public, certificate) as server:
        merge = ["db", "merge", server.url]
        assert "certificate" in sigtrail.run(*merge, status=2, SSL_CERT_FILE="").stderr
        assert "$SSL_CERT_FILE" in sigtrail.run(*merge, status=2, SSL_CERT_FILE="absent").stderr
        assert sigtrail.json(*merge, status=0, SSL_CERT_FILE=str(certificate))["added"] == 4


def test_format_1_is_still_read(sigtrail):
    released = ROOT / "tests/released"
    sigtrail.run("db", "merge", released / "index-1", status=0)
    assert versions(sigtrail) == ["1.0", "2.0"]
    for version in versions(sigtrail):
        written = (released / f"517c709/{version}.sigtrail").read_text()
        assert sigtrail.text("dump", f"demo@{version}") == written
    sigtrail.run("db", "verify", status=0)


@pytest.mark.parametrize(
    "question",
    [
        ("when", "ikit.old"),
        ("explain", "ImportError: cannot import name 'old' from 'ikit'"),
        ("doctor", "site"),
    ],
    ids=lambda question: question[0],
)
def test_a_first_fetch_does_not_miss_the_database(sigtrail, public, question):
    install(sigtrail.folder / "site", "imagekit", "2.0", {"ikit.py": ""})
    install(sigtrail.folder / "site", "app", "1.0", {"app.py": "from ikit import old"})
    notes = sigtrail.run(*question, "--index", public).stderr
    assert "stored 3 releases" in notes and "does not exist" not in notes
