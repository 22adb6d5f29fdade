""".ci/structure.py, on small trees that each have one fault."""

import subprocess
import sys

import pytest
from support.miner import SOURCE

SCRIPT = SOURCE / ".ci/structure.py"
FAR_APART = {"x/a.h": '#include "y/b.h"', "y/b.h": '#include "../z/c.h"'}
SOUND = {
    "src/main.c": '#include "src/a/one.h"\nint main(void) { return one(); }',
    "src/a/one.h": "int one(void);",
    "src/a/one.c": '#include "src/b/two.h"\nint one(void) { return two(); }',
    "src/b/two.h": "#include <stdio.h>\nint two(void);",
    "src/b/two.c": 'int pid(void);\nint two(void) { return printf("%d", pid()); }',
    "compat/pid.c": "#include <unistd.h>\nint pid(void) { return getpid(); }",
}


@pytest.mark.needs("git", SCRIPT)
class TestStructure:
    def check(self, root, additions):
        for name in SOUND | additions:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(f"{SOUND.get(name, '')}\n{additions.get(name, '')}\n")
        script = """for c in $(find src compat -name '*.c'); do
                cc -I. -include stdio.h -c -o ${c%.c}.host.o $c; done
            cc -o nadir $(find . -name '*.o'); git init -q; git add ."""
        subprocess.run(["sh", "-ec", script], cwd=root, check=True, capture_output=True)
        done = subprocess.run([sys.executable, SCRIPT], cwd=root, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def test_a_sound_tree_passes(self, tmp_path):
        assert self.check(tmp_path, {}) == (0, "")

    @pytest.mark.parametrize(
        "additions, fault",
        [
            ({"src/b/three.c": '#include "src/a/one.h"'}, "each other: src/a, src/b\n"),
            ({**FAR_APART, "z/c.h": '#include "x/d.h"', "x/d.h": ""}, "each other: x, y, z\n"),
            (
                {"src/a/one.c": '#include "src/a/own.h"', "src/a/own.h": '#include "src/a/one.h"'},
                "each other: src/a/one, src/a/own\n",
            ),
            (
                {"src/b/two.c": "int one(void);\nint back(void) { return one(); }"},
                "each other: src/a/one, src/b/two\n",
            ),
            ({"src/a/one.c": "int fork(void);\nint split(void) { return fork(); }"}, "calls fork"),
            ({"src/a/one.h": "#include <sys/prctl.h>"}, "includes <sys/prctl.h>"),
            ({"src/a/one.c": 'const char *self = "/proc/self/exe";'}, 'one.c has "/proc/'),
        ],
    )
    def test_each_kind_of_fault_is_named(self, additions, fault, tmp_path):
        status, said = self.check(tmp_path, additions)
        assert (status, len(said.splitlines())) == (1, 1), said
        assert fault in said
