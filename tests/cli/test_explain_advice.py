"""What explain advises: the requirement, the build that it is for, and the next step."""

import pytest
from harness import write_files
from packaging_tools import wheel_bytes
from stored import HEADER, add, function, sql

NO_OPERATOR = "RuntimeError: operator vision::nms does not exist\n"


def findings(sigtrail, log, status=0):
    return sigtrail.json("explain", stdin=log, status=status)["findings"]


def add_wheel(sigtrail, name, version, files, metadata):
    file = f"{name}-{version}-py3-none-any.whl"
    write_files(sigtrail.folder, {file: wheel_bytes(name, version, files, metadata)})
    sigtrail.run("add", file, status=0)


def test_releases_that_were_not_read_are_named_and_not_admitted(sigtrail):
    add(sigtrail, "1.0", function("old"), function("kept"), variant="a")
    add(sigtrail, "2.0", function("kept"), variant="a")
    log = "a.c:1:2: error: 'old' undeclared"
    assert "removed in demo 2.0" in findings(sigtrail, log)[0]["summary"]
    for version in "0.9", "1.5":
        sql(sigtrail.database, f"INSERT INTO missing VALUES ('demo', '{version}', 'a', NULL)")
    (found,) = findings(sigtrail, log)
    assert (found["unexamined"], found["skipped"]) == (["0.9", "1.5"], ["1.5"])
    assert "removed by demo 2.0" in found["summary"]
    assert (found["requirement"], found["fix"]) == ("demo==1.0", "install 'demo==1.0'")
    assert "Unread: 1.5, which may" in sigtrail.text("explain", stdin=log)


def test_the_requirement_names_a_wheel_that_has_those_versions(sigtrail):
    for suffix, version in ("cu11", "1"), ("cu12", "2"), ("cu12", "3"), ("cu13", "4"):
        name = "old" if version == "1" else "new"
        add(
            sigtrail,
            version,
            function(name),
            more=f"origin=kit_{suffix}-{version}-py3-none-any.whl",
        )
    log = "a.c:1:2: error: 'new' undeclared\n"
    assert findings(sigtrail, log)[0]["requirement"] == "kit-cu12>=2,<=3"
    assert findings(sigtrail, log + "kit-cu11  1.0")[0]["installed"] == "1.0"


def test_the_build_that_the_log_shows_answers(sigtrail):
    for version in "1", "2", "3":
        for variant, first, ending in ("conda", "2", "0.conda"), ("pypi", "3", "py3-none-any.whl"):
            name = "wanted" if version >= first else "other"
            origin = f"origin=kit-{version}-{ending}"
            add(
                sigtrail,
                version,
                f"symbol {name} function",
                evidence="symbols",
                variant=variant,
                more=origin,
            )

    def variants(facts, folder="/x"):
        log = f"{facts}\nImportError: {folder}/a.so: undefined symbol: wanted"
        return [found["variant"] for found in findings(sigtrail, log)]

    assert variants("") == ["pypi", "conda"]
    assert variants("", "/opt/conda/lib/python3.11/site-packages/a") == ["conda", "pypi"]
    assert variants("", "/venv/lib/python3.11/site-packages/a") == ["pypi"]
    assert variants("kit==1.0+cu121", "/opt/conda/lib/python3.11/site-packages/a") == ["pypi"]
    assert variants("kit    1.0    h5eee18b_0    conda-forge") == ["conda"]


@pytest.fixture
def vision(sigtrail):
    for version, framework in ("0.16.2", "2.1.2"), ("0.17.0", "2.2.0"):
        metadata = f"Requires-Dist: pillow==9.0\nRequires-Dist: torch=={framework}\n"
        add_wheel(sigtrail, "vision", version, {"vision/__init__.py": ""}, metadata)
    return sigtrail


@pytest.mark.parametrize(
    "error",
    [NO_OPERATOR, "/e/site-packages/vision/_C.so: undefined symbol: _ZN3c104cuda9SetDeviceEi\n"],
)
@pytest.mark.parametrize(
    "installed, requirement",
    [
        ("vision==0.16.2\ntorch==2.2.0+cu121", "vision==0.17.0"),
        ("vision==0.16.2\ntorch==2.5.0", "torch==2.1.2"),
        ("torch==2.1.2", "vision==0.16.2"),
        ("torch==2.5.0", None),
        ("", "vision==0.17.0"),
    ],
)
def test_a_companion_needs_its_own_framework(vision, error, installed, requirement):
    (found,) = findings(vision, f"{installed}\n{error}")
    assert (found["package"], found["requirement"]) == ("vision", requirement)
    assert "2.1.2" in found["summary"]


def test_a_companion_with_an_odd_version_is_not_advised(vision):
    wheel = "vision-0.17.0-py3-none-any.whl"
    vision.run("add", wheel, "--version", "0.18'$(id)'", status=0)
    assert findings(vision, NO_OPERATOR)[0]["requirement"] == "vision==0.17.0"


def test_a_companion_that_fits_is_not_blamed(vision):
    fitting = NO_OPERATOR + "vision==0.17.0\npillow==10.0\ntorch==2.2.0"
    assert all(found["cause"] == "unknown" for found in findings(vision, fitting, status=1))
    assert "different platforms" in findings(vision, fitting + "+cpu")[0]["summary"]


@pytest.mark.parametrize("log", ["all is well", "ModuleNotFoundError: No module named 'reqeusts'"])
def test_an_unknown_cause_has_a_next_step_that_guesses_no_package(sigtrail, log):
    report = sigtrail.json("explain", stdin=log, status=1)
    (step,) = report["next_steps"]
    assert "whole" in step["hint"] and "reqeusts" not in step["hint"]
    assert report["complete"]
    assert step["hint"] in sigtrail.text("explain", stdin=log)


@pytest.mark.parametrize(
    "works, origin, fails, requirement",
    [
        ("1", "kit_cu12-1-py3-none-any.whl", "2", "kit-cu12==1"),
        ("1", "a';id;'-1-py3-none-any.whl", "2", None),
        ("1", "--channel=other-1-0.conda", "2", None),
        ("1'$(id)'", "a.tar", "2", None),
        ("1", "a.tar", "1.0", None),  # no specifier tells these two apart
    ],
)
def test_a_requirement_is_safe_to_paste_or_not_given(sigtrail, works, origin, fails, requirement):
    add(sigtrail, works, HEADER, function("kit_old"), more=f'origin="{origin}"')
    add(sigtrail, fails, HEADER)
    (found,) = findings(sigtrail, "a.c:1:2: error: 'kit_old' undeclared")
    assert found["requirement"] == requirement
    write_files(sigtrail.folder, {"use.c": "#include <a.h>\nint x = kit_old();\n"})
    assert sigtrail.json("compat", "use.c")["packages"][0]["requirement"] == requirement
