"""A built-in preset, against the real index."""

import pytest
from harness import Sigtrail


def test_cuda_from_an_empty_database(tmp_path):
    sigtrail = Sigtrail(tmp_path, XDG_CONFIG_HOME=str(tmp_path))
    options = "--since", "13.0", "--until", "13.0", "--header", "cuda.h"  # CCCL takes minutes
    done = sigtrail.run("track", "cuda", *options, status=(0, 2))
    if "cannot reach" in done.stdout + done.stderr:
        pytest.skip("the index is unreachable")
    assert done.returncode == 0, done.stdout + done.stderr
    match = sigtrail.json("when", "cuCtxCreate", status=0)["matches"][0]
    assert (match["package"], match["present"]) == ("cuda", [["13.0.48", "13.0.96"]])
