"""How a pool is reached: URLs, IPv6, TLS and proxies."""

import shutil
import socket
import tempfile
import threading
import unittest

from e2e.rig import run
from e2e.test_solo import node_with

from .certificate import Certificate
from .proxies import HttpProxy, Socks4Proxy, Socks5Proxy
from .rig import NO_PROXY, PoolTest, flags


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


class AddressTest(PoolTest):
    def fails(self, status, *words):
        done = run(*flags(*words, "-r", 0), env=NO_PROXY)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr


class Urls(AddressTest):
    def test_fault_14_without_a_scheme_the_server_is_asked(self):
        pool = self.pool()
        rig = self.rig("-o", pool.address)
        rig.mines_on(pool)
        self.assertIn(f"a pool answers there: using {pool.url}", rig.log)
        node = self.keep(node_with(login="rpc:word"))
        url = node.url.replace("http://", "rpc:word@")
        rig = self.rig("-o", url, "-O", "rpc:word", "--coinbase-addr", "A")
        rig.until(lambda: node.params_of("submitblock"))
        self.assertIn(f"a node answers there: using {node.url}", rig.log)

    def test_fault_14_a_wrong_or_missing_scheme_gets_the_right_one_named(self):
        pool, dead, node = self.pool(), self.pool(up=False), self.keep(node_with())
        for url, advice in (
            (f"http://{pool.address}", "begins with stratum+tcp://"),
            (node.url.replace("http", "stratum+tcp"), "begins with http://"),
            (dead.address, dead.url),
        ):
            with self.subTest(url):
                self.assertIn(advice, self.fails(2, "-o", url))

    def test_urls_as_they_are_pasted(self):
        pool = self.pool()
        for url in (pool.url.upper(), f"{pool.url}/", f"{pool.url}/#xnsub", f" {pool.url}\r"):
            with self.case(url):
                self.rig("-o", url).mines_on(pool, 1)

    def test_a_login_that_would_be_misread_is_refused_and_not_shown(self):
        address = self.pool(up=False).address
        for login in ("me:12/s3cret", "me:#s3cret"):
            said = self.fails(1, "-o", f"stratum+tcp://{login}@{address}")
            self.assertIn("-u and -p", said)
            self.assertNotIn("s3cret", said)

    @unittest.skipUnless(has_ipv6(), "no IPv6")
    def test_ipv6(self):
        pool, other = self.pool(host="::1"), self.pool(host="::1")
        for url in (pool.address, pool.url):
            with self.case(url):
                rig = self.rig("-o", url)
                rig.mines_on(pool)
                pool.broadcast("client.reconnect", "::1", other.port)
                rig.mines_on(other)
        self.assertIn("[IPV6]:PORT", self.fails(1, "-o", f"stratum+tcp://::1:{pool.port}"))


@unittest.skipUnless(shutil.which("openssl"), "openssl is not installed")
class Tls(AddressTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.own = Certificate(folder.name, "own")
        cls.authority = Certificate(folder.name, "authority")
        cls.signed = Certificate(folder.name, "signed", signer=cls.authority)
        cls.misnamed = Certificate(folder.name, "misnamed", "DNS:other.invalid", cls.authority)

    def test_fault_13_an_unknown_certificate_is_refused_with_the_remedies(self):
        pool = self.pool(tls=self.own.context)
        said = self.fails(2, pool)
        for remedy in (f"--tls-fingerprint {self.own.fingerprint}", "--cert", "--tls-insecure"):
            self.assertIn(remedy, said)
        self.assertRegex(said, "self.signed")
        self.assertEqual(pool.requests, [])

    def test_fault_13_each_remedy_works(self):
        with_colons = bytes.fromhex(self.misnamed.fingerprint).hex(":").upper()
        for shown, words in (
            (self.own, ("--cert", self.own.path)),
            (self.signed, ("--cert", self.authority.path)),
            (self.own, ("--tls-fingerprint", self.own.fingerprint)),
            (self.misnamed, ("--tls-fingerprint", with_colons)),
            (self.misnamed, ("--tls-insecure",)),
        ):
            with self.case(words):
                pool = self.pool(tls=shown.context)
                rig = self.rig(pool, *words)
                rig.mines_on(pool)
                self.assertEqual("can pose as the pool" in rig.log, "--tls-insecure" in words)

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
            with self.case(words):
                pool = self.pool(tls=shown.context)
                self.assertIn(cause, self.fails(2, pool, *words))
                self.assertEqual(pool.requests, [])

    def test_a_node_over_https(self):
        node = self.keep(node_with())
        node.shutdown()
        node.socket = self.own.context.wrap_socket(node.socket, server_side=True)
        threading.Thread(target=node.serve_forever, args=(0.01,), daemon=True).start()
        words = ("-o", node.url.replace("http", "https"), "--coinbase-addr", "A")
        self.assertIn("--tls-fingerprint", self.fails(2, *words))
        self.assertEqual(node.calls, [])
        self.rig(*words, "--cert", self.own.path).until(lambda: node.params_of("submitblock"))

    def test_mistakes_are_named(self):
        plain, secure = self.pool(), self.pool(tls=self.own.context)
        for status, words, cause in (
            (1, (secure, "--cert", f"{self.own.path}.gone"), "No such file"),
            (1, (secure, "--cert", self.own.key), "holds no certificate"),
            (1, (plain, "--tls-fingerprint", self.own.fingerprint), "needs a stratum+ssl://"),
            (2, ("-o", f"stratum+ssl://{plain.address}", "-T", 2), "TLS port"),
            (2, ("-o", secure.address), f"stratum+ssl://{secure.address}"),
            (2, ("-o", f"stratum+tcp://{secure.address}"), "stratum+ssl://"),
        ):
            with self.subTest(cause):
                self.assertIn(cause, self.fails(status, *words))

    def test_through_a_proxy(self):
        pool = self.pool(tls=self.own.context)
        for kind, scheme in ((HttpProxy, "http"), (Socks5Proxy, "socks5")):
            with self.case(scheme):
                proxy = self.keep(kind(pool.port))
                words = (pool, "-x", f"{scheme}://{proxy.address}")
                self.assertIn("--tls-fingerprint", self.fails(2, *words))
                self.rig(*words, "--cert", self.own.path).mines_on(pool)
                self.assertEqual(proxy.asked, [pool.address] * 2)


class Proxies(AddressTest):
    def test_each_kind_carries_stratum(self):
        """Names under .localhost are this machine, also to a miner that looks them up itself."""
        pool = self.pool()
        for kind, scheme, host in (
            (HttpProxy, "", "pool.localhost"),
            (HttpProxy, "http://", "pool.localhost"),
            (Socks4Proxy, "socks4://", "127.0.0.1"),
            (Socks4Proxy, "socks4a://", "pool.localhost"),
            (Socks5Proxy, "socks5://", "127.0.0.1"),
            (Socks5Proxy, "SOCKS5H://", "pool.localhost"),
        ):
            with self.case(scheme):
                proxy = self.keep(kind(pool.port))
                url = f"stratum+tcp://{host}:{pool.port}"
                rig = self.rig("-o", url, "-x", scheme + proxy.address, env={"no_proxy": "*"})
                rig.mines_on(pool)
                self.assertEqual(proxy.asked, [f"{host}:{pool.port}"])

    def test_logins_are_used_and_not_shown(self):
        pool = self.pool()
        for kind, scheme in ((HttpProxy, "http"), (Socks5Proxy, "socks5")):
            with self.case(scheme):
                proxy = self.keep(kind(pool.port, "me:s3cret"))
                said = self.fails(2, pool, "-x", f"{scheme}://me:wr0ng@{proxy.address}")
                self.assertRegex(said, "407|rejected by the SOCKS5")
                self.assertNotIn("wr0ng", said)
                rig = self.rig(pool, "-D", "-x", f"{scheme}://me:s3cret@{proxy.address}")
                rig.mines_on(pool)
                self.assertEqual(proxy.asked, [pool.address])
                self.assertNotIn("s3cret", rig.log)

    def test_a_dead_proxy_is_not_gone_round(self):
        pool, dead = self.pool(), self.pool(up=False)
        self.assertIn(str(dead.port), self.fails(2, pool, "-x", dead.address))
        self.assertIn("socks5h", self.fails(1, pool, "-x", f"ftp://{dead.address}"))
        self.assertEqual(pool.arrivals, 0)

    def test_all_proxy_is_for_pools_and_the_flag_also_for_nodes(self):
        pool, node = self.pool(), self.keep(node_with())
        proxy = self.keep(Socks5Proxy(pool.port))
        env = {"all_proxy": f"socks5://{proxy.address}", "http_proxy": proxy.address}
        with self.case("pool"):
            self.rig(pool, env=env).mines_on(pool)
        with self.case("node"):
            self.rig(node, "--coinbase-addr", "A", env=env).wait_for("(yay!!!)")
        self.assertEqual(proxy.asked, [pool.address])
        for kind, scheme in ((HttpProxy, "http"), (Socks5Proxy, "socks5")):
            with self.case(scheme):
                proxy = self.keep(kind(node.server_port))
                rig = self.rig(node, "--coinbase-addr", "A", "-x", f"{scheme}://{proxy.address}")
                rig.wait_for("(yay!!!)")
                self.assertEqual(set(proxy.asked), {f"127.0.0.1:{node.server_port}"})
