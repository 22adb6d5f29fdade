"""What only the simulator can show: a call's launches and memory traffic, and other SM counts.

GPUSIM names its launcher. Run as a script, this file is the program that is measured.
"""

import os
import re
import subprocess
import sys
import unittest
import zlib

import numpy as np

LAUNCHER = os.environ.get("GPUSIM")
LOAD_BYTES, SECTOR_BYTES = 16, 32


def run_one_reduction(op, dtype, shape, axis):
    from backends import BACKEND, reduce

    x = (np.random.default_rng(1).random([int(n) for n in shape.split("x")]) * 99).astype(dtype)
    axes = None if axis == "all" else int(axis)
    outputs = reduce(BACKEND, op, x, x.copy() if op == "dot" else None, axis=axes)
    print(f"checksum={zlib.crc32(outputs['value'].tobytes())}")


@unittest.skipUnless(LAUNCHER, "GPUSIM does not name the simulator")
class Simulator(unittest.TestCase):
    def counters(self, *case, **settings):
        environment = os.environ | {"NADIR_TEST_BACKEND": "cuda", "GPUSIM_STATS": "1"} | settings
        printed = subprocess.check_output(
            [LAUNCHER, sys.executable, __file__, *case],
            env=environment,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertEqual(re.findall(r"launches=(\d+)", printed), ["1"])
        return {name: float(value) for name, value in re.findall(r"(\w+)=([\d.]+)", printed)}

    def test_one_launch_reads_each_byte_once_in_whole_sectors(self):
        for op, dtype, shape, axis in (
            ("sum", "float32", "1048576", "all"),
            ("argmin", "float32", "1048576", "all"),
            ("variance", "float64", "1048576", "all"),
            ("max", "uint8", "4194304", "all"),
            ("dot", "int8", "4194304", "all"),
            ("min_max_mean", "int32", "1024x1024", "1"),
            ("sum", "float32", "16384x64", "1"),
            ("sum", "float32", "262144x4", "0"),
            ("dot", "float16", "4096x1024", "0"),
            ("sum", "float32", "64x16384", "0"),
            ("argmax", "int16", "4096x1024", "0"),
        ):
            with self.subTest(op=op, dtype=dtype, shape=shape, axis=axis):
                counters = self.counters(op, dtype, shape, axis)
                elements = np.prod([int(n) for n in shape.split("x")]) * (2 if op == "dot" else 1)
                share_read = counters["global_read_bytes"] / (elements * np.dtype(dtype).itemsize)
                # The rest is partial results, of which columns have many.
                self.assertTrue(1 <= share_read < (1.1 if axis == "0" else 1.01), share_read)

                # A warp's load needs this many sectors if it wastes none. Scattered 4-byte loads
                # would need more, and narrower loads fewer. Stores pull the mean down a little.
                ideal = 32 * LOAD_BYTES / SECTOR_BYTES
                self.assertTrue(0.8 <= counters["sectors_per_request"] / ideal < 1.02, counters)
                self.assertEqual(counters["local_bytes"], 0)

    def test_results_do_not_depend_on_the_card_or_the_schedule(self):
        for case in (
            ("variance", "float64", "300000", "all"),
            ("sum", "float32", "9000x40", "0"),
            ("log_sum_exp", "float32", "3x300000", "1"),
        ):
            checksums = {
                self.counters(*case, GPUSIM_SMS=count, GPUSIM_SEED=count, GPUSIM_CC=card)[
                    "checksum"
                ]
                for count, card in (("1", "75"), ("7", "86"), ("132", "90"))
            }
            self.assertEqual(len(checksums), 1)


if __name__ == "__main__":
    run_one_reduction(*sys.argv[1:])
