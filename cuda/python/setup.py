"""Builds the library in the folder above, and puts it in the package. NVCC= leaves out CUDA."""

import os
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

CORE = Path(__file__).resolve().parents[1]


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        subprocess.run(["make", "-s", f"-j{os.cpu_count()}", "-C", CORE], check=True)
        shutil.copy(CORE / "out/libnadir-reduce.so.1", Path(self.build_lib, "nadir_reduce"))


class ForThisPlatform(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


setup(cmdclass={"build_py": BuildWithLibrary}, distclass=ForThisPlatform)
