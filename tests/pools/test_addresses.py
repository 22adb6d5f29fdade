"""How a pool is reached: URLs, IPv6, TLS and proxies."""

import re

import pytest
from support.certificate import Certificate
from support.lifetime import scope
from support.miner import mining, pool_flags, run
from support.node import bitcoin_node
from support.pool import Pool
from support.proxies import HttpProxy, Socks4Proxy, Socks5Proxy
from support.server import has_ipv6


def fails(status, *words):
    done = run(*pool_flags(*words, "-r", 0), status=status)
    return done.stdout + done.stderr


class TestUrls:
    def test_fault_14_without_a_scheme_the_server_is_asked(self):
        pool = Pool()
        rig = mining("-o", pool.address)
        rig.mines_on(pool)
        rig.wait_for(f"a pool answers there: using {pool.url}")
        node = bitcoin_node(login="rpc:word")
        url = node.url.replace("http://", "rpc:word@")
        rig = mining("-o", url, "-O", "rpc:word", "--coinbase-addr", "A")
        rig.until(lambda: node.params_of("submitblock"))
        rig.wait_for(f"a node answers there: using {node.url}")

    def test_fault_14_a_wrong_or_missing_scheme_gets_the_right_one_named(self):
        pool, dead, node = Pool(), Pool(up=False), bitcoin_node()
        for url, advice in (
            (f"http://{pool.address}", "begins with stratum+tcp://"),
            (node.url.replace("http", "stratum+tcp"), "begins with http://"),
            (dead.address, dead.url),
        ):
            assert advice in fails(2, "-o", url)

    def test_urls_as_they_are_pasted(self):
        pool = Pool()
        for url in (pool.url.upper(), f"{pool.url}/", f"{pool.url}/#xnsub", f" {pool.url}\r"):
            with scope():
                mining("-o", url).mines_on(pool, 1)

    def test_a_login_that_would_be_misread_is_refused_and_not_shown(self):
        address = Pool(up=False).address
        for login in ("me:12/s3cret", "me:#s3cret"):
            said = fails(1, "-o", f"stratum+tcp://{login}@{address}")
            assert "-u and -p" in said
            assert "s3cret" not in said

    @pytest.mark.skipif(not has_ipv6(), reason="no IPv6")
    def test_ipv6(self):
        pool, other = Pool(host="::1"), Pool(host="::1")
        for url in (pool.address, pool.url):
            with scope():
                rig = mining("-o", url)
                rig.mines_on(pool)
                pool.broadcast("client.reconnect", "::1", other.port)
                rig.mines_on(other)
        assert "[IPV6]:PORT" in fails(1, "-o", f"stratum+tcp://::1:{pool.port}")


@pytest.mark.needs("openssl")
class TestTls:
    @pytest.fixture(autouse=True)
    def make_certificates(self, tmp_path):
        self.own = Certificate(tmp_path, "own")
        self.authority = Certificate(tmp_path, "authority")
        self.signed = Certificate(tmp_path, "signed", signer=self.authority)
        self.misnamed = Certificate(tmp_path, "misnamed", "DNS:other.invalid", self.authority)

    def test_fault_13_an_unknown_certificate_is_refused_with_the_remedies(self):
        pool = Pool(tls=self.own.context)
        said = fails(2, pool)
        for remedy in (f"--tls-fingerprint {self.own.fingerprint}", "--cert", "--tls-insecure"):
            assert remedy in said
        assert re.search("self.signed", said)
        assert pool.requests == []

    def test_fault_13_each_remedy_works(self):
        with_colons = bytes.fromhex(self.misnamed.fingerprint).hex(":").upper()
        for shown, words in (
            (self.own, ("--cert", self.own.path)),
            (self.signed, ("--cert", self.authority.path)),
            (self.own, ("--tls-fingerprint", self.own.fingerprint)),
            (self.misnamed, ("--tls-fingerprint", with_colons)),
            (self.misnamed, ("--tls-insecure",)),
        ):
            with scope():
                pool = Pool(tls=shown.context)
                rig = mining(pool, *words)
                rig.wait_for("(yes!)", 3)
                assert ("can pose as the pool" in rig.log) == ("--tls-insecure" in words)

    def test_no_remedy_admits_another_certificate(self):
        pin = ("--tls-fingerprint", self.own.fingerprint)
        for shown, words, cause in (
            (self.own, ("--cert", self.authority.path), "signed"),
            (self.misnamed, ("--cert", self.authority.path), "name"),
            (self.signed, pin, f"is {self.signed.fingerprint}, not that of"),
            (self.signed, (*pin, "--cert", self.authority.path), "not that of"),
            (self.signed, (*pin, "--tls-insecure"), "not that of"),
            (self.own, (*pin, "--cert", self.authority.path), "signed"),
        ):
            with scope():
                pool = Pool(tls=shown.context)
                assert cause in fails(2, pool, *words)
                assert pool.requests == []

    def test_a_node_over_https(self):
        node = bitcoin_node(tls=self.own.context)
        words = (node, "--coinbase-addr", "A")
        assert "--tls-fingerprint" in fails(2, *words)
        assert node.calls == []
        mining(*words, "--cert", self.own.path).until(lambda: node.params_of("submitblock"))

    def test_mistakes_are_named(self):
        plain, secure = Pool(), Pool(tls=self.own.context)
        for status, words, cause in (
            (1, (secure, "--cert", f"{self.own.path}.gone"), "No such file"),
            (1, (secure, "--cert", self.own.key), "holds no certificate"),
            (1, (plain, "--tls-fingerprint", self.own.fingerprint), "needs a stratum+ssl://"),
            (2, ("-o", f"stratum+ssl://{plain.address}", "-T", 2), "TLS port"),
            (2, ("-o", secure.address), f"stratum+ssl://{secure.address}"),
            (2, ("-o", f"stratum+tcp://{secure.address}"), "stratum+ssl://"),
        ):
            assert cause in fails(status, *words)

    def test_through_a_proxy(self):
        pool = Pool(tls=self.own.context)
        for kind, scheme in ((HttpProxy, "http"), (Socks5Proxy, "socks5")):
            with scope():
                proxy = kind(pool.port)
                words = (pool, "-x", f"{scheme}://{proxy.address}")
                assert "--tls-fingerprint" in fails(2, *words)
                mining(*words, "--cert", self.own.path).mines_on(pool)
                assert proxy.asked == [pool.address] * 2


class TestProxies:
    def test_each_kind_carries_stratum(self):
        """Names under .localhost are this machine, also to a miner that looks them up itself."""
        pool = Pool()
        for kind, scheme, host in (
            (HttpProxy, "", "pool.localhost"),
            (HttpProxy, "http://", "pool.localhost"),
            (Socks4Proxy, "socks4://", "127.0.0.1"),
            (Socks4Proxy, "socks4a://", "pool.localhost"),
            (Socks5Proxy, "socks5://", "127.0.0.1"),
            (Socks5Proxy, "SOCKS5H://", "pool.localhost"),
        ):
            with scope():
                proxy = kind(pool.port)
                url = f"stratum+tcp://{host}:{pool.port}"
                rig = mining("-o", url, "-x", scheme + proxy.address, env={"no_proxy": "*"})
                rig.mines_on(pool)
                assert proxy.asked == [f"{host}:{pool.port}"]

    def test_logins_are_used_and_not_shown(self):
        pool = Pool()
        for kind, scheme in ((HttpProxy, "http"), (Socks5Proxy, "socks5")):
            with scope():
                proxy = kind(pool.port, "me:s3cret")
                said = fails(2, pool, "-x", f"{scheme}://me:wr0ng@{proxy.address}")
                assert re.search("407|rejected by the SOCKS5", said)
                assert "wr0ng" not in said
                rig = mining(pool, "-D", "-x", f"{scheme}://me:s3cret@{proxy.address}")
                rig.mines_on(pool)
                assert proxy.asked == [pool.address]
                assert "s3cret" not in rig.log

    def test_a_dead_proxy_is_not_gone_round(self):
        pool, dead = Pool(), Pool(up=False)
        assert str(dead.port) in fails(2, pool, "-x", dead.address)
        assert "socks5h" in fails(1, pool, "-x", f"ftp://{dead.address}")
        assert pool.arrivals == 0

    def test_all_proxy_is_for_pools_and_the_flag_also_for_nodes(self):
        pool, node = Pool(), bitcoin_node()
        proxy = Socks5Proxy(pool.port)
        env = {"all_proxy": f"socks5://{proxy.address}", "http_proxy": proxy.address}
        with scope():
            mining(pool, env=env).mines_on(pool)
        with scope():
            mining(node, "--coinbase-addr", "A", env=env).wait_for("(yay!!!)")
        assert proxy.asked == [pool.address]
        for kind, scheme in ((HttpProxy, "http"), (Socks5Proxy, "socks5")):
            with scope():
                proxy = kind(node.port)
                rig = mining(node, "--coinbase-addr", "A", "-x", f"{scheme}://{proxy.address}")
                rig.wait_for("(yay!!!)")
                assert set(proxy.asked) == {f"127.0.0.1:{node.port}"}
