"""A node's password reaches no pool, and no message repeats a secret."""

import json

import pytest
from support.api import ask
from support.dag import SMALL_MODULES, easy
from support.dag_nodes import EthereumNode
from support.lifetime import scope
from support.miner import ON_CPU, Miner, mining, proc, run
from support.node import NEVER, RpcError, bitcoin_node, template
from support.pool import Pool
from support.server import free_port

SECRET = "hunter2secret99"


class TestPasswords:
    def miner(self, folder, words, config=None):
        if config is not None:
            (folder / "rig.conf").write_text(json.dumps(config))
            words = (*words, "-c", folder / "rig.conf")
        return Miner("-a", "sha256d", "-u", "me", "-r", 0, "-R", 1, "-b", 0, *ON_CPU, *words)

    def test_a_nodes_password_reaches_no_pool_however_the_two_were_given(self, tmp_path):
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
        for way in ways.values():
            for node in (f"http://{dead}", dead):
                with scope():
                    pool = Pool()
                    miner = self.miner(tmp_path, *way({"url": pool.url}, node))
                    assert pool.next_login(miner)[1] == ""
                    miner.wait_for("gets no password")

    @pytest.mark.parametrize("is_node", [True, False])
    def test_a_url_without_a_scheme_is_asked_what_it_is(self, is_node, tmp_path):
        pool = Pool()
        other = bitcoin_node() if is_node else Pool()
        urls = [pool.address, other.url.partition("//")[2]]
        miner = self.miner(tmp_path, (), {"pass": SECRET, "pools": [{"url": url} for url in urls]})
        assert pool.next_login(miner)[1] == ("" if is_node else SECRET)

    @pytest.mark.parametrize("login", [None, f"rpc:{SECRET}"])
    def test_a_server_of_eth_getwork_gets_an_inherited_password_only_if_it_asks(self, login):
        server = EthereumNode("ethash", 1, easy("ethash"))
        server.login = login
        words = ("-o", f"http://127.0.0.1:{free_port()}", "-O", f"rpc:{SECRET}")
        words += ("-a", "ethash", server, "-r", 0, "-b", 0, *ON_CPU)
        Miner(*words, env=SMALL_MODULES).wait_for("accepted: 2/2")
        assert server.logins == {login or ""}

    def test_logins_before_their_urls_are_refused_where_a_pool_would_get_the_nodes(self, tmp_path):
        pool = Pool()
        miner = self.miner(tmp_path, ("-p", "x", pool, "-p", SECRET, "-o", "http://127.0.0.1:1"))
        assert (miner.status(), pool.arrivals) == (1, 0)
        assert "after the -o that they are for" in miner.log


class TestMessages:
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
            done = run("-a", "sha256d", "-u", "me", "-r", 0, *ON_CPU, *words, status=1)
            assert SECRET[:6] not in done.stdout + done.stderr

    def test_a_key_in_a_nodes_path_is_sent_and_shown_nowhere(self):
        def complain_once(_):
            node.methods["getblocktemplate"] = lambda _: template(target=NEVER)
            raise RpcError(-5, f"quota of {SECRET} is used up")

        node, port = bitcoin_node(complain_once), free_port()
        path = f"/v1/{SECRET}?key={SECRET}"
        rig = mining("-o", node.url + path, "--coinbase-addr", "A", "-b", port, "-P", "-D")
        rig.wait_for("sha256d block")
        shown = [rig.log, json.dumps(rig.report()), ask(port, "pool")]
        shown.append(proc(rig.process.pid, "cmdline"))
        assert (node.paths, [SECRET in text for text in shown]) == ({path}, [False] * 4)

    def test_a_pool_that_echoes_the_login_does_not_put_it_into_the_log(self):
        pool = Pool()
        pool.handlers["mining.authorize"] = lambda client, request: client.answer(
            request, error=[24, f"bad login {request['params']}", None]
        )
        rig = mining(pool, "-p", SECRET, "-P", "-r", 0)
        assert (rig.status(), rig.log.count("bad login")) == (2, 2)
        assert SECRET not in rig.log
