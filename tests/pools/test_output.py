"""Mining goes on whatever becomes of the terminal, or of what reads the log."""

import fcntl
import os
import pty
import signal
import subprocess
import termios
from pathlib import Path

import pytest
from support.lifetime import at_end, keep
from support.miner import NADIR, PATIENCE, command, environment, pool_flags, wait_until
from support.pool import Pool


class TestOutput:
    def start(self, pool, *before, **streams):
        words = [*before, *command(NADIR, pool_flags(pool, "-P"))]
        process = subprocess.Popen(words, env=environment(None), start_new_session=True, **streams)
        at_end(process.wait)
        at_end(process.kill)
        return process

    def mines_on(self, pool, process, shares=200):
        wanted = pool.accepted + shares
        wait_until(lambda: pool.accepted >= wanted or process.poll() is not None)
        assert process.poll() is None

    def ends_cleanly(self, process, number=signal.SIGTERM):
        os.killpg(process.pid, number)
        assert process.wait(PATIENCE) == 0

    def pipe(self):
        reader, writer = os.pipe()
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
        return keep(os.fdopen(reader)), keep(os.fdopen(writer, "w"))

    def test_a_pipe_that_nobody_reads_loses_no_share_and_no_line(self):
        pool, (reader, writer) = Pool(), self.pipe()
        process = self.start(pool, stdout=writer, stderr=writer)
        self.mines_on(pool, process)
        counts = (line.split()[3] for line in reader if "accepted:" in line)
        assert [next(counts) for _ in range(200)] == [f"{n}/{n}" for n in range(1, 201)]
        self.mines_on(pool, process)
        self.ends_cleanly(process)

    def test_lines_past_the_limit_are_dropped_and_counted(self):
        pool, (reader, writer) = Pool(), self.pipe()
        process = self.start(pool, stdout=writer, stderr=writer)
        self.mines_on(pool, process, 1)
        for _ in range(1000):
            pool.broadcast("client.show_message", "m" * 4000)
        last = pool.announce()
        wait_until(lambda: pool.shares_of(last))
        assert any("lines were dropped while nobody read" in line for line in reader)

    def test_ctrl_s_on_a_terminal(self):
        pool = Pool()
        ends = [keep(os.fdopen(end, "r+b", 0)) for end in pty.openpty()]
        termios.tcflow(ends[1], termios.TCOOFF)
        process = self.start(pool, stdout=ends[1], stderr=ends[1])
        self.mines_on(pool, process)
        self.ends_cleanly(process)

    @pytest.mark.parametrize("before", [(), ("sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh")])
    def test_output_that_is_closed_before_or_after_the_start(self, before):
        pool, (reader, writer) = Pool(), self.pipe()
        process = self.start(pool, *before, stdout=writer, stderr=writer)
        reader.close()
        self.mines_on(pool, process, 20)
        self.ends_cleanly(process)

    def test_a_hang_up_is_nothing_under_nohup_and_otherwise_a_clean_exit(self):
        pool = Pool()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process = self.start(pool, "nohup", **streams)
        self.mines_on(pool, process, 1)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        workers = children.read_text()
        os.killpg(process.pid, signal.SIGHUP)
        self.mines_on(pool, process, 50)
        assert children.read_text() == workers
        self.ends_cleanly(process)

        process = self.start(pool, "env", "--default-signal=HUP", stdout=subprocess.PIPE)
        self.mines_on(pool, process, 10)
        self.ends_cleanly(process, signal.SIGHUP)
        assert b"Shares: " in process.communicate()[0]
