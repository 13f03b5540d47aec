"""What site does to its folder. The pages themselves are tested in tests/browser."""

from harness import write_files
from stored import HEADER, add, function


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_the_order_of_adding_does_not_show(sigtrail):
    for order in ("123", "312"):
        for version in order:
            header = (
                f"struct point {{ int x; char tag[{version}0]; }};\nvoid draw(struct point *);\n"
            )
            folder = write_files(sigtrail.folder / version, {"a.h": header})
            release = ("--package", "demo", "--version", version)
            sigtrail.run("add", folder, *release, "--db", f"{order}.db", status=0)
        sigtrail.run("site", "-o", order, "--db", f"{order}.db", status=0)
    first, second = (contents(sigtrail.folder / order) for order in ("123", "312"))
    assert first == second
    assert any(b"char tag[30]" in content for content in first.values())


def test_a_second_run_touches_only_its_own_files(sigtrail):
    for version in "123":
        add(sigtrail, version, HEADER, function(f"f{version}"))
    public = write_files(sigtrail.folder / "public", {"packages/demo/notes.html": "mine"})
    assert sigtrail.json("site", "-o", public, status=0)["releases"] == 3
    sigtrail.run("remove", "demo@3", status=0)
    sigtrail.run("site", "-o", public, status=0)
    left = {path.name for path in public.glob("packages/demo/*")}
    assert left == {"index.html", "notes.html", "v2.html"}

    (public / "index.html").write_text("mine")
    assert "did not write this" in sigtrail.error("site", "-o", public)
    assert (public / "index.html").read_text() == "mine"
    assert "-o DIR" in sigtrail.error("site")
