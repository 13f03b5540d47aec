"""Small installed stacks, and a move between two of them."""

from harness import write_files
from stack_tools import install


def install_stack(site, packages):
    """`packages` is {"NAME VERSION": files}. Returns the folder."""
    for release, files in packages.items():
        install(site, *release.split(), files)
    return site


OLD = {
    "core 1.0": {
        "core/__init__.py": """
def load(path, strict=False): pass
def blend(left, right): pass
def legacy(): pass
def spare(): pass
def steady(): pass
""",
    },
    "plugin 1.0": {"plugin/__init__.py": "from core import steady\n"},
    "gpu-runtime-cu12 12.8": {"gpu/include/gpu.h": "int gpu_open(int);\nint gpu_reset(void);\n"},
    "dropped 0.3": {"dropped.py": "def help(): pass\n"},
}
NEW = {
    "core 2.0": {
        "core/__init__.py": """
def load(path): pass
def blend(right, left): pass
def steady(): pass
""",
        "core/compat.py": "def legacy(): pass\n",
    },
    "plugin 1.0": OLD["plugin 1.0"],
    "gpu-runtime 13.2": {"gpu/include/gpu.h": "int gpu_open(int);\n"},
    "fresh 0.1": {"fresh.py": "def hello(): pass\n"},
}
APP = {
    "app/__init__.py": """import core
from core import legacy
def run():
    core.load("file", strict=True)
    core.blend(1, 2)
    core.load("file")
    core.never_there()
""",
    "kernel.c": "#include <gpu.h>\nint main(void) { gpu_open(1);\nreturn gpu_reset(); }\n",
}


def make_upgrade(folder):
    """Writes the stacks `old` and `new`, and the project `mine` that the move breaks."""
    install_stack(folder / "old", OLD)
    install_stack(folder / "new", NEW)
    write_files(folder / "mine", APP)
    return folder
