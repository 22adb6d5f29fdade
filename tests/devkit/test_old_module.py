"""A module compiled against the first release's miner.h."""

from support.miner import ON_CPU, TEST_MODULES, run, run_json

OLD = TEST_MODULES / "abi1.so"
HEADER = "07000000" + "00" * 8


def score(nonce):
    return (nonce + 7) * 0x9E3779B97F4A7C15 % 2**64


class TestOldModule:
    def test_it_hashes(self):
        (result,) = run_json("-a", OLD, "--hash", HEADER)
        assert result == {"hash": f"{score(0):016x}" + "0" * 48, "mix_hash": "5a"}

    def test_it_scans(self):
        nonces = range(2**32 - 500, 2**32 + 500)
        words = ("--first-nonce", nonces[0], "--count", len(nonces), "--target", "0" + "f" * 63)
        (result,) = run_json("-a", OLD, "--scan", HEADER, *words, *ON_CPU)
        assert result["hits"] == [nonce for nonce in nonces if score(nonce) < 2**60]
        assert result["min_nonce"] == min(nonces, key=score)

    def test_it_mines(self):
        done = run("-a", OLD, "--demo", "--shares-limit", 1, "-b", 0, *ON_CPU)
        assert "accepted: 1/1" in done.stdout
