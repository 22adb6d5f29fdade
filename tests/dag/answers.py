"""The published answers of the dataset algorithms."""

from typing import NamedTuple

import pytest
from support.miner import BUILD, TEST_MODULES, rows, run, run_json

ALGOS = ("kawpow", "firopow", "ethash", "etchash")
INSPECT = str(BUILD / "tests" / "bin" / "dag-inspect")


class Answer(NamedTuple):
    algo: str
    height: str
    header: str
    nonce: str
    mix_hash: str
    hash: str


class Epoch(NamedTuple):
    algo: str
    height: str
    number: str
    seed: str
    cache_bytes: str
    dataset_bytes: str
    cache_sha256: str
    first_item: str
    last_item: str


ANSWERS = [Answer(*row[:6]) for row in rows("dag.tsv") + rows("firopow.tsv")]
EPOCHS = [Epoch(*row[:9]) for row in rows("dag-epochs.tsv")]


def by_speed(rows):
    """All are slow but the smallest caches, and the second half of Etchash's first long epoch."""
    for row in rows:
        is_quick = int(row.height) <= 30000 or (row.algo, row.height) == ("etchash", "11730000")
        yield pytest.param(
            row, marks=() if is_quick else pytest.mark.slow, id=f"{row.algo}-{row.height}"
        )


def full(algo):
    return BUILD / "modules" / f"{algo}.so"


def small(algo):
    return TEST_MODULES / "small" / f"{algo}.so"


def inspect(*words):
    done = run(*words, program=INSPECT, status=0)
    return done.stdout.strip()


def hash_of(algo, header, height, nonce):
    return run_json("-a", algo, "--hash", header, "--height", height, "--nonce", nonce)[0]
