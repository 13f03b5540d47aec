"""The build under test, installed and then moved."""

import pytest

pytest.register_assert_rewrite("routes")

from routes import BUILD, run  # noqa: E402


@pytest.fixture(scope="session")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tree")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved tree")
