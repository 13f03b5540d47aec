"""Saved images, made by umoci and skopeo."""

import gzip
import hashlib
import json
import shutil
import subprocess
import tarfile

import pytest
from harness import build_library, write_files
from packaging_tools import link, tar_bytes
from stack_tools import code_of, installed_files, listing

SITE = "opt/venv/lib/python3.11/site-packages"
pytestmark = pytest.mark.usefixtures("tidy_scratch")


def run(folder, command):
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def make_image(folder, layers, name="layout:new", settings=""):
    if not (folder / "layout").exists():
        run(folder, "umoci init --layout layout")
    run(folder, f"umoci new --image {name}")
    for layer in layers:
        write_files(folder, {"layer.tar": layer})
        run(folder, f"umoci raw add-layer --image {name} layer.tar")
    run(folder, f"umoci config --image {name} {settings}")
    return folder / "layout"


def package(name, version, files, site=SITE):
    return installed_files(name, version, files, site=site)


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    folder = tmp_path_factory.mktemp("images")
    lowest = {
        "usr/bin/python3.11": "",
        "usr/lib/python3.11/os.py": "",
        "opt/conda/bin/python3": "",
        "opt/venv/pyvenv.cfg": "home = /bin\nversion = 3.11.2\n",
        **package("other", "1", {"other.py": "a = 1\n"}, "opt/conda/lib/python3.9/site-packages"),
        **package("kit", "1", {"kit/a.py": "old = 1\n", "kit/gone.py": ""}),
        **package("removed", "1", {"removed.py": ""}),
        **package("linked", "1", {"first.py": "shared = 1\n", "second.py": "", "third.py": ""}),
    }
    links = [link("bin", "usr/bin"), link("opt/venv/bin/python", "/bin/python3.11")]
    upgrade = {
        f"{SITE}/kit/early.py": "",
        f"{SITE}/kit/.wh..wh..opq": "",
        f"{SITE}/.wh.kit-1.dist-info": "",
        f"{SITE}/.wh.removed-1.dist-info": "",
        **package("kit", "2", {"kit/a.py": "new = 1\n"}, "site"),
    }
    del upgrade["site/kit-2.dist-info/RECORD"]  # so that its files are those that are there
    relinked = [
        link(f"{SITE}/second.py", f"{SITE}/first.py", tarfile.LNKTYPE),
        link(f"{SITE}/third.py", "/site/first.py"),
    ]
    layers = [
        tar_bytes(lowest, links=[*links, link("site", f"/{SITE}")]),
        tar_bytes({}),
        tar_bytes(upgrade, links=relinked),
        tar_bytes({}),
    ]
    settings = "--config.env PATH=/absent:/opt/venv/bin --config.env LD_LIBRARY_PATH=/a::/b"
    make_image(folder, layers, settings=settings)
    copy = "skopeo --insecure-policy copy --quiet"
    run(folder, f"{copy} oci:layout:new docker-archive:docker.tar:demo:1")
    run(folder, f"{copy} --dest-compress-format zstd oci:layout:new oci-archive:zstd.tar")
    write_files(folder, {"docker.tgz": gzip.compress((folder / "docker.tar").read_bytes())})
    run(folder, "umoci raw unpack --rootless --image layout:new unpacked")
    return folder


@pytest.mark.parametrize("name", ["layout", "docker.tar", "docker.tgz", "zstd.tar"])
def test_an_image_holds_what_umoci_unpacks(sigtrail, images, name):
    stack, judge = listing(sigtrail, images / name), listing(sigtrail, images / "unpacked")
    assert stack["is_stack"]
    assert stack["versions"] == judge["versions"] == ["kit 2", "linked 1", "other 1"]
    kit = code_of(stack["packages"]["kit"])
    assert kit == code_of(judge["packages"]["kit"]) == ["kit/a.py", "kit/early.py"]
    assert (stack["python"], stack["library_path"]) == ("3.11", ["/a", "/b"])
    assert stack["sites"] == [f"{stack['root']}/{SITE}"] and stack["packages"]["other"]["inactive"]
    assert stack["standard_library"] == f"{stack['root']}/usr/lib/python3.11"
    assert [gap.split(":")[0] for gap in stack["gaps"]] == [f"/{SITE}/kit-2.dist-info/RECORD"]
    sigtrail.run("add", images / name, "--package", "linked", status=0)
    for module in ("first", "second", "third"):
        assert sigtrail.json("when", f"{module}.shared")["matches"]


def test_a_layer_may_lack_its_padding_but_not_its_content(sigtrail, tmp_path):
    make_image(tmp_path, [])
    write_files(tmp_path / "files", package("kit", "1", {"kit.py": "a = 1\n"}, ""))
    run(tmp_path, f"umoci insert --image layout:new files /{SITE}")
    assert code_of(listing(sigtrail, "layout")["packages"]["kit"]) == ["kit.py"]
    run(tmp_path, "umoci rm --image layout:new")
    make_image(tmp_path, [tar_bytes({"unused.txt": "a" * 1000})[:1300]])
    assert "damaged or truncated" in sigtrail.error("add", "layout")


def add_blob(layout, document):
    content = json.dumps(document).encode()
    digest = hashlib.sha256(content).hexdigest()
    write_files(layout, {f"blobs/sha256/{digest}": content})
    return {"digest": f"sha256:{digest}", "size": len(content)}


def test_of_several_platforms_this_machines_is_read(sigtrail, tmp_path):
    layers = [tar_bytes(package("kit", version, {})) for version in "123"]
    make_image(tmp_path, layers[:1], "layout:foreign", "--architecture s390x")
    assert listing(sigtrail, "layout")["versions"] == ["kit 1"]
    layout = make_image(tmp_path, layers[1:2], "layout:native")
    index = json.loads((layout / "index.json").read_text())
    index["manifests"].insert(0, {"digest": "sha256:" + "0" * 64})  # a platform that was not saved
    nested = shutil.copytree(layout, tmp_path / "nested")
    write_files(nested, {"index.json": json.dumps({"manifests": [add_blob(nested, index)]})})
    assert listing(sigtrail, "nested")["versions"] == ["kit 2"]
    make_image(tmp_path, layers[2:], "layout:second")
    assert "layout: it holds 2 images" in sigtrail.error("add", "layout")


def test_a_layer_touches_nothing_outside_the_image(sigtrail, tmp_path):
    host = write_files(tmp_path / "host", {"kept.py": "secret = 1\n", "hidden.py": ""})
    files = package("kit", "1", {"kit.py": "a = 1\n", "soft.py": "", "hard.py": ""})
    links = [
        link("out", host),
        link(f"{SITE}/soft.py", host / "kept.py"),
        link(f"{SITE}/hard.py", "out/kept.py", tarfile.LNKTYPE),
    ]
    attack = {"out/.wh.hidden.py": "", "out/.wh..wh..opq": "", "out/new.py": ""}
    make_image(tmp_path, [tar_bytes(files), tar_bytes({}, links=links), tar_bytes(attack)])
    stack = listing(sigtrail, "layout")
    assert stack["packages"]["kit"]["absent"] == ["soft.py", "hard.py"]
    assert "hard.py: a hard link to /out/kept.py" in stack["gaps"][0]
    assert sorted(path.name for path in host.iterdir()) == ["hidden.py", "kept.py"]


def test_a_damaged_or_huge_image_is_an_error(sigtrail, images, tmp_path):
    whole = (images / "docker.tar").read_bytes()
    write_files(tmp_path, {"cut.tar": whole[: len(whole) // 2]})
    assert "cut.tar: damaged or truncated" in sigtrail.error("add", "cut.tar")
    assert "files=" in sigtrail.error("add", images / "layout", "--limit", "files=10")
    layout = shutil.copytree(images / "layout", tmp_path / "layout")
    blobs = [path for path in layout.glob("blobs/*/*") if path.read_bytes().startswith(b"\x1f")]
    layer = max(blobs, key=lambda path: path.stat().st_size)
    layer.write_bytes(layer.read_bytes()[:-100])
    assert f"layer blobs/sha256/{layer.name}: damaged" in sigtrail.error("add", "layout")
    layer.unlink()
    assert f"{layer.name} is missing" in sigtrail.error("add", "layout")


@pytest.mark.parametrize(
    "depth, padding, cause",
    [(7, 0, "no image for Linux"), (9, 0, "more than 8 deep"), (0, 4 << 20, "more than 4 MB")],
)
def test_a_bound_on_manifests_is_named(sigtrail, tmp_path, depth, padding, cause):
    descriptor = add_blob(tmp_path / "layout", {"padding": " " * padding})
    for _ in range(depth):
        descriptor = add_blob(tmp_path / "layout", {"manifests": [descriptor]})
    files = {f"blobs/sha256/{b.name}": b.read_bytes() for b in tmp_path.glob("layout/blobs/*/*")}
    files["index.json"] = json.dumps({"manifests": [descriptor]})
    write_files(tmp_path, {"image.tar": tar_bytes(files)})
    assert cause in sigtrail.error("add", "image.tar")


def test_doctor_loads_with_the_images_own_libraries(sigtrail, tmp_path):
    def runtime(nodes):
        write_files(tmp_path, {"nodes": nodes})
        flags = "-nostdlib", "-Wl,-soname,libstdc++.so.6,--version-script=nodes"
        return build_library(tmp_path / "libstdc++.so.6", "void f(void) {}", *flags).read_bytes()

    old, new = runtime("GLIBCXX_3.4.28 {*;};"), runtime("GLIBCXX_3.4.29 {*;};")
    source = "void f(void); void g(void) { f(); }"
    user = build_library(tmp_path / "u.so", source, "-nostdlib", "libstdc++.so.6").read_bytes()
    system = {
        "etc/ld.so.conf": "include /etc/ld.so.conf.d/*.conf\n",
        "etc/ld.so.conf.d/gcc.conf": "# the compiler's\n/opt/gcc\n",
        "opt/gcc/libstdc++.so.6.0": old,
        "opt/venv/pyvenv.cfg": "version = 3.11.2\n",
        **package("user", "1", {"user/u.so": user}),
    }
    layers = [
        tar_bytes(system, links=[link("opt/gcc/libstdc++.so.6", "/opt/gcc/libstdc++.so.6.0")])
    ]
    (problem,) = sigtrail.json("doctor", make_image(tmp_path, layers), status=1)["problems"]
    assert (problem["provider"], problem["name"]) == ("libstdc++", "GLIBCXX_3.4.29")
    layers.append(tar_bytes({"opt/gcc/libstdc++.so.6.0": new}))
    assert sigtrail.json("doctor", make_image(tmp_path, layers), status=0)["complete"]
