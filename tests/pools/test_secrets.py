"""A node's password reaches no pool, and no message repeats a secret."""

import json
import tempfile
from pathlib import Path

from dialects.chains import SMALL_MODULES, easy
from dialects.nodes import EthereumNode
from e2e.rig import ON_CPU, Miner, free_port, run, wait_until
from e2e.stand_in import RpcError
from e2e.test_solo import NEVER, node_with, template
from interface.client import ask

from .rig import PoolTest, Rig

SECRET = "hunter2secret99"


class Passwords(PoolTest):
    def miner(self, words, config=None):
        if config is not None:
            path = Path(self.keep(tempfile.TemporaryDirectory()), "rig.conf")
            path.write_text(json.dumps(config))
            words = (*words, "-c", path)
        usual = ("-a", "sha256d", "-u", "me", "-r", 0, "-R", 1, "-b", 0, *ON_CPU)
        return self.keep(Miner(*usual, *words))

    def password_sent_to(self, pool, miner):
        wait_until(lambda: pool.clients, lambda: miner.log)
        return pool.clients[0].login[1]

    def test_a_nodes_password_reaches_no_pool_however_the_two_were_given(self):
        dead = f"127.0.0.1:{free_port()}"
        ways = {
            "top level": lambda pool, node: ((), {"url": node, "pass": SECRET, "pools": [pool]}),
            "for all": lambda pool, node: ((), {"pass": SECRET, "pools": [{"url": node}, pool]}),
            "pool first": lambda pool, node: ((), {"pass": SECRET, "pools": [pool, {"url": node}]}),
            "flag for all": lambda pool, node: (("-p", SECRET), {"pools": [{"url": node}, pool]}),
            "flags": lambda pool, node: (("-o", node, "-p", SECRET, "-o", pool["url"]), None),
            "flag first": lambda pool, node: (("-p", SECRET, "-o", pool["url"], "-o", node), None),
            "-o first": lambda pool, node: (("-o", pool["url"]), {"url": node, "pass": SECRET}),
        }
        for name, way in ways.items():
            for node in (f"http://{dead}", dead):
                with self.case((name, node)):
                    pool = self.pool()
                    miner = self.miner(*way({"url": pool.url}, node))
                    self.assertEqual(self.password_sent_to(pool, miner), "")
                    miner.wait_for("gets no password")

    def test_a_url_without_a_scheme_is_asked_what_it_is(self):
        for is_node in (True, False):
            with self.case(is_node):
                pool = self.pool()
                other = self.keep(node_with()) if is_node else self.pool()
                urls = [pool.address, other.url.partition("//")[2]]
                miner = self.miner((), {"pass": SECRET, "pools": [{"url": url} for url in urls]})
                self.assertEqual(self.password_sent_to(pool, miner), "" if is_node else SECRET)

    def test_a_server_of_eth_getwork_gets_an_inherited_password_only_if_it_asks(self):
        for login in (None, f"rpc:{SECRET}"):
            with self.case(login):
                server = self.keep(EthereumNode("ethash", 1, easy("ethash")))
                server.login = login
                words = ("-o", f"http://127.0.0.1:{free_port()}", "-O", f"rpc:{SECRET}")
                words += ("-a", "ethash", "-o", server.url, "-r", 0, "-b", 0, *ON_CPU)
                self.keep(Miner(*words, env=SMALL_MODULES)).wait_for("accepted: 2/2")
                self.assertEqual(server.logins, {login or ""})

    def test_logins_before_their_urls_are_refused_where_a_pool_would_get_the_nodes(self):
        pool = self.pool()
        miner = self.miner(("-p", "x", "-o", pool.url, "-p", SECRET, "-o", "http://127.0.0.1:1"))
        self.assertEqual((miner.status(), pool.arrivals), (1, 0))
        self.assertIn("after the -o that they are for", miner.log)


class Messages(PoolTest):
    def test_no_malformed_value_is_repeated_with_its_secret(self):
        pool = ("-o", "stratum+tcp://127.0.0.1:1")
        for words in [
            (*pool, "-x", f"127.0.0.1:1:me:{SECRET}"),
            (*pool, "-x", f"me:{SECRET}:127.0.0.1:1"),
            (*pool, "-x", f"socks5://127.0.0.1:1@me:{SECRET}"),
            (*pool, "-x", f"ftp://me:{SECRET}@127.0.0.1:1"),
            (*pool, f"--pass{SECRET}"),
            (*pool, f"--password:{SECRET}"),
            (*pool, "-p", "my", SECRET),
            (*pool, "-u", "-p", SECRET),
            (*pool, "-q", f"http://me:{SECRET}@127.0.0.1:1"),
            ("-o", "http://me:my", f"{SECRET}@127.0.0.1:1"),
            ("-o", f"127.0.0.1:1:me:{SECRET}"),
            ("-o", f"stratum+tcp://me:{SECRET}"),
            ("-o", f"stratum+tcp://me:p@{SECRET}"),
            ("-o", f"http://me:p/{SECRET}@127.0.0.1:1"),
            ("-o", f"http://127.0.0.1:99999/{SECRET}"),
            ("-o", f"stratum+tcp://127.0.0.1:1/me/{SECRET}"),
            ("-o", f"ftp://127.0.0.1:1/{SECRET}"),
        ]:
            with self.subTest(words):
                done = run("-a", "sha256d", "-u", "me", "-r", 0, *ON_CPU, *words)
                self.assertEqual(done.returncode, 1, done.stdout)
                self.assertNotIn(SECRET[:6], done.stdout + done.stderr)

    def test_a_key_in_a_nodes_path_is_sent_and_shown_nowhere(self):
        def complain_once(_):
            node.methods["getblocktemplate"] = lambda _: template(target=NEVER)
            raise RpcError(-5, f"quota of {SECRET} is used up")

        node, port = self.keep(node_with(complain_once)), free_port()
        path = f"/v1/{SECRET}?key={SECRET}"
        rig = self.keep(Rig("-o", node.url + path, "--coinbase-addr", "A", "-b", port, "-P", "-D"))
        rig.wait_for("sha256d block")
        shown = [rig.log, json.dumps(rig.standing()), ask(port, "pool")]
        shown.append(Path(f"/proc/{rig.process.pid}/cmdline").read_text())
        self.assertEqual((node.paths, [SECRET in text for text in shown]), ({path}, [False] * 4))

    def test_a_pool_that_echoes_the_login_does_not_put_it_into_the_log(self):
        pool = self.pool()
        pool.handlers["mining.authorize"] = lambda client, request: client.answer(
            request, error=[24, f"bad login {request['params']}", None]
        )
        rig = self.rig(pool, "-p", SECRET, "-P", "-r", 0)
        self.assertEqual((rig.status(), rig.log.count("bad login")), (2, 2))
        self.assertNotIn(SECRET, rig.log)
