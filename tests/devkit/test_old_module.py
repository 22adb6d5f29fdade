"""A module compiled against the first release's miner.h."""

import subprocess
from pathlib import Path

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

    def test_an_older_chain_library_beside_it_is_not_used_for_our_chains(self, tmp_path):
        abi, library = Path(__file__).parents[1] / "abi", tmp_path / "libnadir-chain.so.1"
        cc = ["cc", "-shared", "-fPIC", "-o"]
        subprocess.run(
            [*cc, library, f"-Wl,-soname,{library.name}", "-xc", "/dev/null"], check=True
        )
        needs_it = ["-Wl,--no-as-needed,-rpath,$ORIGIN", library]
        source = [f"-I{abi}/1", abi / "old_module.c"]
        subprocess.run([*cc, tmp_path / "old.so", *source, *needs_it], check=True)
        alone = run_json("--list-algos")
        listed = run_json("--list-algos", env={"NADIR_MODULE_PATH": str(tmp_path)})
        assert len(listed) == len(alone) + 1

    def test_it_mines(self):
        done = run("-a", OLD, "--demo", "--shares-limit", 1, "-b", 0, *ON_CPU)
        assert "accepted: 1/1" in done.stdout
