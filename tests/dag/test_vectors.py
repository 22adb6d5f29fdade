"""The published hashes, caches and seeds."""

import pytest

from dag.answers import ANSWERS, EPOCHS, by_speed, full, hash_of, inspect, small


def seed_at(algo, height):
    return inspect(small(algo), "epoch", height).split("\t")[1]


class TestVectors:
    @pytest.mark.parametrize("row", list(by_speed(ANSWERS)))
    def test_hashes(self, row):
        found = hash_of(row.algo, row.header, row.height, row.nonce)
        assert found == {"hash": row.hash, "mix_hash": row.mix_hash}

    @pytest.mark.parametrize("row", list(by_speed(EPOCHS)))
    def test_caches_and_items(self, row):
        assert inspect(full(row.algo), "epoch", row.height).split("\t") == list(row[2:])

    @pytest.mark.parametrize("row", EPOCHS)
    def test_a_seed_gives_the_first_height_of_its_epoch(self, row):
        doubled = row.algo == "etchash" and int(row.height) >= 11_700_000
        length = 7500 if row.algo == "kawpow" else 60000 if doubled else 30000
        assert inspect(full(row.algo), "height", row.seed) == str(int(row.number) * length)

    def test_a_seed_of_no_epoch_is_refused(self):
        for algo, seed in (
            ("ethash", "12" * 32),
            ("etchash", seed_at("ethash", 391 * 30000)),
            ("firopow", seed_at("kawpow", 927 * 7500)),
        ):
            assert inspect(full(algo), "height", seed) == "none", algo

    def test_firo_stays_at_epoch_650(self):
        for height, epoch in ((1_205_099, 926), (1_205_100, 650), (1_319_805, 650)):
            number, seed = inspect(small("firopow"), "epoch", height).split("\t")[:2]
            assert (int(number), seed) == (epoch, seed_at("kawpow", epoch * 7500))
