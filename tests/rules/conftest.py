"""Makes a test of each fixture in a module's CASES, and builds them on all processors."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.register_assert_rewrite("oracle", "interpreter")

from oracle import try_case  # noqa: E402


def pytest_generate_tests(metafunc):
    if "trial" in metafunc.fixturenames:
        metafunc.parametrize("case", metafunc.module.CASES, ids=lambda case: case.name)


@pytest.fixture(scope="session")
def trials(request, tmp_path_factory):
    selected = [item for item in request.session.items if "trial" in item.fixturenames]
    cases = [item.callspec.params["case"] for item in selected]
    pool = ThreadPoolExecutor(os.cpu_count())
    yield {case: pool.submit(try_case, case, tmp_path_factory.mktemp("rule")) for case in cases}
    pool.shutdown(cancel_futures=True)


@pytest.fixture
def trial(case, trials):
    return trials[case].result()
