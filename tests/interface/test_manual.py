"""The man page and the completion for bash, as `make install` leaves them."""

import os
import pty
import re
import select
import subprocess

import pytest
from support.lifetime import at_end
from support.miner import BUILD, PATIENCE, environment, run


@pytest.fixture(scope="module")
def share_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("share")
    targets = ("install-man", "install-nodist_completionDATA")
    run("-s", *targets, f"datarootdir={folder}", program="make", status=0)
    return folder


class TestManual:
    @pytest.mark.needs("groff")
    def test_the_man_page_says_all_that_the_help_does(self, share_folder):
        page = share_folder / "man/man1/nadir.1"
        done = run("-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=200n", page, program="groff")
        assert (done.returncode, done.stderr) == (0, "")
        shown = " ".join(done.stdout.replace("... ", "").replace("\u2019", "'").split())
        _examples, *groups, _pointer = run("--help").stdout.split("\n\n")
        lines = "\n".join(groups).splitlines()
        assert len(lines) > 30
        for line in lines:
            assert " ".join(line.removesuffix(":").split()) in shown
        assert " ".join(run("-V").stdout.split()[:2]) in shown

    def after_tab(self, share_folder, lines):
        """Types each line and a tab into an interactive bash, and gives what the line became."""
        keyboard, terminal = pty.openpty()
        at_end(os.close, keyboard)
        env = {"PATH": f"{BUILD}:{os.environ['PATH']}", "INPUTRC": os.devnull, "TERM": "dumb"}
        with subprocess.Popen(
            ["bash", "--rcfile", share_folder / "bash-completion/completions/nadir", "-i"],
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
            cwd=share_folder,
            env=environment({**env, "HISTFILE": ""}),
            start_new_session=True,
        ) as shell:
            os.close(terminal)
            # Ctrl-A and Ctrl-E go to the line's ends, so that it is printed and not run.
            keys = "".join(f"{line}\t\x01printf '<%s>\\n' '\x05'\n" for line in lines)
            os.write(keyboard, keys.encode())
            shown = ""
            while len(results := re.findall(r"<(nadir.*)>", shown)) < len(lines):
                if not select.select([keyboard], [], [], PATIENCE)[0]:
                    break
                shown += os.read(keyboard, 4096).decode()
            shell.kill()
        return results

    def test_bash_completes_flags_and_their_values(self, share_folder):
        (share_folder / "rig.conf").touch()
        completions = {
            "nadir --retry": "nadir --retry-pause ",
            "nadir -q --tls-f": "nadir -q --tls-fingerprint ",
            "nadir -a sha256d": "nadir -a sha256d ",
            "nadir --pool-algo=sha256d": "nadir --pool-algo=sha256d ",
            "nadir --backend cu": "nadir --backend cuda ",
            "nadir --backend=": "nadir --backend=",
            "nadir --on-card-failure=e": "nadir --on-card-failure=exit ",
            "nadir -c ri": "nadir -c rig.conf ",
            "nadir -u ri": "nadir -u ri",
            "nadir --gpu-cl": "nadir --gpu-cl",
        }
        assert self.after_tab(share_folder, completions) == list(completions.values())
