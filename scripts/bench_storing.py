"""The rows of scripts/bench that fill a database, query it or take its size."""

import shutil
from collections.abc import Callable
from pathlib import Path

import bench_databases as databases
import bench_peers as peers
from bench_cost import Command, database_megabytes, measure, output_of, publish, sigtrail
from bench_table import Result, Row, Size, Target
from unpacked import WORK

NAMES = {
    "a Python name": "transformers.AdamW",
    "a Python parameter": "transformers.Trainer(tokenizer)",
    "a suffix": "DynamicCache.get_max_length",
    "a suffix that is a field": "TrainingArguments.evaluation_strategy",
    "a C name": "cuCtxCreate",
    "a C field": "cudaDeviceProp.clockRate",
    "a mangled symbol": "_ZNK3c106SymInt6sym_neERKS0_",
}

ERRORS = {
    "a Python import": "ImportError: cannot import name 'AdamW' from 'transformers'",
    "a Python call": "TypeError: TrainingArguments.__init__() got an unexpected keyword argument "
    "'evaluation_strategy'",
    "a compiler error": 'info.cu(12): error: class "cudaDeviceProp" has no member "clockRate"',
    "an undefined symbol": "libtorch_cuda.so: undefined symbol: ncclCommRegister",
}

BARE_ERROR = "TypeError: forward() got an unexpected keyword argument 'x'"
BARE_ERRORS = """\
TypeError: forward() got an unexpected keyword argument 'masked_lm_labels'
TypeError: forward() got an unexpected keyword argument 'cache_position'
TypeError: forward() got an unexpected keyword argument 'head_mask'
TypeError: forward() got an unexpected keyword argument 'past_key_value'
TypeError: forward() missing 1 required positional argument: 'attention_mask'
"""


def describe_mixed() -> str:
    database = databases.mixed()
    spans = """
        SELECT printf('%d releases of %s, %s to %s (%s)', count(*), package, first, last,
                      replace(max(evidence), ' ', ', '))
        FROM (SELECT *, first_value(version) OVER (PARTITION BY package ORDER BY position) AS first,
              first_value(version) OVER (PARTITION BY package ORDER BY position DESC) AS last
              FROM v_releases)
        GROUP BY package"""
    stored = "; ".join(output_of(peers.sqlite(database, spans)).splitlines())
    return f"The worst-of queries search {database_megabytes(database):.0f} MB: {stored}."


def releases_in(database: Path) -> str:
    """Counted, since a registry may gain or lose releases."""
    statement = "SELECT count(*) || ' releases of ' || package FROM v_releases"
    return output_of(peers.sqlite(database, statement)).strip()


def queries(command: str, questions: dict[str, str], target: Target) -> list[Row]:
    database = databases.mixed()
    return [
        Row(
            f"`{command}`, the worst of {len(questions)}: {kind}",
            sigtrail(command, question, "--db", database),
            target,
            "sqlite3 'select 1'",
            peers.sqlite(database, "select 1"),
            is_query=True,
        )
        for kind, question in questions.items()
    ]


def shared_name(what: str, *question: str) -> Row:
    title = f"{what}, {databases.GENERATED_PACKAGES} generated packages"
    ours = sigtrail(*question, "--db", databases.generated())
    return Row(title, ours, Target(most_seconds=0.3))


def long_track() -> Result:
    """The measured run also leaves the database that the other rows of this history use."""
    runs = []
    database = databases.long_history(lambda ours: runs.append((ours, measure(ours, True))), True)
    ((ours, cost),) = runs
    title = f"`track`, {releases_in(database)}, already downloaded"
    return Result(Row(title, ours, Target(on_wall_clock=True, most_seconds=67)), cost)


def long_query(what: str, most_seconds: float, *question: str | Path) -> Row:
    database = databases.long_history()
    target = Target(on_wall_clock=True, most_seconds=most_seconds)
    return Row(f"{what}, {releases_in(database)}", sigtrail(*question, "--db", database), target)


def long_explain() -> Row:
    log = WORK / "bare-errors.log"
    log.write_text(BARE_ERRORS)
    return long_query("`explain` of five bare `forward()` errors", 1, "explain", log)


def long_size() -> Size:
    database = databases.long_history()
    return Size(f"Database, {releases_in(database)}", database_megabytes(database), 48.8)


def long_index() -> Size:
    database = databases.long_history()
    return Size(f"Index file, {releases_in(database)}", publish(database).index_megabytes, 15)


def one_release_size() -> Size:
    return Size("Database, transformers 5.0.0", database_megabytes(databases.one_release()), 16)


def torch_size() -> Size:
    database = databases.torch()
    title = f"Database, {releases_in(database)}, symbols and Python"
    return Size(title, database_megabytes(database), 60)


def whole_torch_size() -> Size:
    database = databases.whole_torch()
    return Size(
        f"Database, {releases_in(database)}, with headers", database_megabytes(database), 60
    )


def add_patch(
    name: str, obtain: Callable[[str, str], Path], first: str, patch: str, speedup: float
) -> Row:
    """The first `add` starts with no database and no cache. The patch has only what that left."""
    folder = WORK / "added"

    def add(version: str) -> Command:
        options = ["--package", name, "--version", version, "--db", str(folder / "history.db")]
        return sigtrail("add", obtain(name, version), *options, cache=folder / "cache")

    return Row(
        f"`add` {name} {patch} after {first}, with the cache",
        add(patch),
        Target(speedup, on_wall_clock=True),
        "the first `add`",
        add(first),
        reset=lambda: shutil.rmtree(folder, ignore_errors=True),
        follows_peer=True,
    )
