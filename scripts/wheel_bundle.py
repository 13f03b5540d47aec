"""Adds libraries, headers and their licences to a wheel; the second half of scripts/wheel.

`auditwheel repair` cannot: it misses the libraries that the program loads itself, leaves out the
C++ runtime, and puts a Python script in the program's place, which would slow every query.
"""

import argparse
import json
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

MOST_BYTES = 100_000_000  # what a package index accepts by default
BUNDLE = "libexec/sigtrail"
LICENCES = "share/doc/sigtrail/licenses"
OF_GLIBC = re.compile(r"lib(c|m|dl|rt|pthread|resolv|util)\.so\.|ld-linux")
SONAME = re.compile(rb"\0(?:lib/)?(lib[\w+-]+\.so\.\d+)(?=\0)")
CONDA_TRIPLE = f"{platform.machine()}-conda-linux-gnu"

# LLVM needs a newer C++ runtime than old systems have. The bundled one gets its own file name and
# symbol versions, so that it and the system's never stand in for each other, as under LD_PRELOAD.
# That also shows auditwheel, which goes by those names, that the system need not provide them.
# The lengths are equal, so nothing moves. The versions' hashes stay, and still match each other.
PRIVATE_RUNTIME = {
    "libstdc++.so.6": "libownc++.so.6",
    "GLIBCXX_3": "OWNCXXL_3",
    "CXXABI_1": "OWNABI_1",
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    url: str
    folder: Path  # as downloaded, without the paths of this build that installing writes into it
    files: frozenset[str]


def installed_packages(prefix: Path) -> list[Package]:
    records = [json.loads(path.read_text()) for path in sorted(prefix.glob("conda-meta/*.json"))]
    return [
        Package(
            name=record["name"],
            version=record["version"],
            licence=record["license"],
            url=record["url"],
            folder=Path(record["link"]["source"]),
            files=frozenset(record["files"]),
        )
        for record in records
    ]


@dataclass
class Bundler:
    prefix: Path
    tree: Path
    packages: list[Package]
    used: dict[str, Package] = field(default_factory=dict)

    def tool(self, name: str, *arguments: str | Path) -> str:
        return output_of(self.prefix / "bin" / f"{CONDA_TRIPLE}-{name}", *arguments)

    def copy(self, file: str, target: Path) -> None:
        """A wheel holds no links, and one may lead into another package."""
        real = str((self.prefix / file).resolve(strict=True).relative_to(self.prefix))
        package = next(package for package in self.packages if real in package.files)
        self.used[package.name] = package
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(package.folder / real, target)

    def package_named(self, start: str) -> Package:
        return next(package for package in self.packages if package.name.startswith(start))

    def privatise_runtime(self, library: Path) -> None:
        found = re.search(
            r"\.dynstr +STRTAB +\w+ (\w+) (\w+)", self.tool("readelf", "-SW", library)
        )
        assert found, library
        offset, size = (int(number, 16) for number in found.groups())
        with library.open("r+b") as file:
            file.seek(offset)
            names = file.read(size)
            for public, private in PRIVATE_RUNTIME.items():
                names = names.replace(f"\0{public}".encode(), f"\0{private}".encode())
            file.seek(offset)
            file.write(names)

    def add_library(self, soname: str) -> None:
        target = self.tree / BUNDLE / "lib" / PRIVATE_RUNTIME.get(soname, soname)
        if OF_GLIBC.match(soname) or target.exists():
            return
        self.copy(f"lib/{soname}", target)
        self.tool("strip", "--strip-unneeded", target)
        needed = re.findall(r"\(NEEDED\).*\[(.*)\]", self.tool("readelf", "-d", target))
        self.privatise_runtime(target)
        for other in needed:
            self.add_library(other)

    def add_libraries_of(self, program: Path) -> None:
        """Those that it links and those that it loads: either way, it spells their names."""
        for soname in sorted({name.decode() for name in SONAME.findall(program.read_bytes())}):
            if soname not in PRIVATE_RUNTIME.values():
                self.add_library(soname)

    def add_headers(self, pattern: str, place: str) -> None:
        """Copies the files below a folder that matches, from whichever packages have them."""
        found = [
            (file, match.expand(place) + file[match.end() :])
            for package in self.packages
            for file in package.files
            if (match := re.match(pattern, file))
        ]
        if not found:
            sys.exit(f"wheel: no package has {pattern}")
        for file, target in found:
            in_debian_layout = target.replace(CONDA_TRIPLE, CONDA_TRIPLE.replace("-conda", ""))
            self.copy(file, self.tree / BUNDLE / in_debian_layout)

    def add_licences(self) -> None:
        folder = self.tree / LICENCES
        # The first is compiled into the program.
        self.used["tomlplusplus"] = self.package_named("tomlplusplus")
        lines = [
            f"What is in {BUNDLE} comes from these packages of conda-forge, each under its own",
            "licence. The texts are in this folder. A package's info/recipe names its source code.",
            "The libraries are stripped and the C++ runtime is renamed; each can be replaced.",
            "",
        ]
        for name, package in sorted(self.used.items()):
            lines.append(f"{name} {package.version}: {package.licence}\n    {package.url}")
            texts = [package.folder / "info/licenses", package.folder / "share/licenses"]
            for text in filter(Path.is_dir, texts):
                shutil.copytree(text, folder / name, dirs_exist_ok=True)
            # GCC's packages hold only the exception, and LGPL 3 is a supplement to the GPL too.
            if "GPL-3" in package.licence:
                (folder / name).mkdir(parents=True, exist_ok=True)
                gpl = self.package_named("binutils_impl").folder / "info/licenses/COPYING3"
                shutil.copyfile(gpl, folder / name / "GPL-3")
            if not (folder / name).exists() and package.licence != "blessing":  # public domain
                sys.exit(f"wheel: {name} has no text of its licence")
        (folder / "README").write_text("\n".join(lines) + "\n")


def bundle(data: Path, prefix: Path) -> None:
    program = data / "scripts/sigtrail"
    # conda's compiler adds its own prefix.
    folders = output_of("patchelf", "--print-rpath", program).strip().split(":")
    relative = ":".join(folder for folder in folders if folder.startswith("$ORIGIN"))
    output_of("patchelf", "--force-rpath", "--set-rpath", relative, program)

    bundler = Bundler(prefix, data / "data", installed_packages(prefix))
    bundler.add_libraries_of(program)
    bundler.add_headers(r"lib/clang/(\d+)/include/", r"lib/clang/\1/include/")
    bundler.add_headers(rf"{CONDA_TRIPLE}/sysroot/usr/include/", "usr/include/")
    bundler.add_headers(r"lib/gcc/[^/]+/(\d+)[^/]*/include/c\+\+/", r"usr/include/c++/\1/")
    bundler.add_licences()


def write_tarball(data: Path, path: Path, top: str) -> None:
    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = 0
        entry.uname = entry.gname = "root"
        return entry

    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(data / "data", top, filter=anonymous)
        archive.add(data / "scripts", f"{top}/bin", filter=anonymous)


def check(wheel: Path, tag: str) -> None:
    shown = " ".join(output_of("auditwheel", "show", wheel).split())
    fits = re.search(r'consistent with the following platform tag: "manylinux_2_(\d+)_', shown)
    if not fits or int(fits[1]) > int(tag.split("_")[2]):
        sys.exit(f"wheel: auditwheel does not find it fit for {tag}: {shown}")
    if wheel.stat().st_size >= MOST_BYTES:
        sys.exit(f"wheel: {wheel.name} has {wheel.stat().st_size:,} bytes, over {MOST_BYTES:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("wheel", type=Path, help="built with -DSIGTRAIL_PORTABLE=ON")
    parser.add_argument("--libraries", type=Path, required=True, help="the prefix it was built in")
    parser.add_argument("--platform", required=True, help="the tag to give it")
    parser.add_argument("--output", type=Path, required=True)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        output_of("wheel", "unpack", options.wheel, "--dest", scratch)
        (unpacked,) = scratch.iterdir()
        data, record = (unpacked / f"{unpacked.name}.{end}" for end in ("data", "dist-info"))
        bundle(data, options.libraries.resolve())
        tags = (record / "WHEEL").read_text()
        (record / "WHEEL").write_text(re.sub(r"linux_\w+", options.platform, tags))
        output_of("wheel", "pack", unpacked, "--dest-dir", scratch)
        (wheel,) = scratch.glob("*.whl")
        check(wheel, options.platform)
        tarball = scratch / f"{unpacked.name}-linux-{platform.machine()}.tar.gz"
        write_tarball(data, tarball, unpacked.name)

        options.output.mkdir(exist_ok=True)
        for old in options.output.glob(f"sigtrail-*{platform.machine()}.*"):
            old.unlink()
        for made in (wheel, tarball):
            print(f"{options.output / made.name}: {made.stat().st_size / 1e6:.1f} MB")
            shutil.move(made, options.output)


if __name__ == "__main__":
    main()
