"""std.http's server, on loopback: with real clients, and with rude ones."""

import email.utils
import http.client
import random
import re
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from probe import SECONDS, SYSTEM, ProbeTest, main, only_on

MEBIBYTE = 1 << 20
CHUNKED = "POST /echo HTTP/1.1|Host: h|Transfer-Encoding: chunked||"
REFUSED = [
    (400, "GET / HTTP/1.1||"),
    (400, "GET / HTTP/1.1\nHost: h\n\n"),
    (400, "\x16\x03\x01\x02\x00\n"),
    (400, "POST / HTTP/1.1|Host: h|Content-Length: 1|Transfer-Encoding: chunked||"),
    (400, "POST / HTTP/1.0|Transfer-Encoding: chunked||"),
    (400, CHUNKED + "x|"),
    (400, CHUNKED + "-1|"),
    (400, CHUNKED + "1|ab|0||"),
    (400, CHUNKED + "1;" + "x" * 5000),
    (400, CHUNKED + "0|no colon||"),
    (413, f"POST / HTTP/1.1|Host: h|Content-Length: {MEBIBYTE + 1}||" + "x" * 100_000),
    (413, f"POST / HTTP/1.1|Host: h|Content-Length: {10**30}|Expect: 100-continue||"),
    (413, CHUNKED + f"{MEBIBYTE:x}|" + "x" * MEBIBYTE + "|1|"),
    (413, CHUNKED + "f" * 20 + "|"),
    (431, "GET /" + "x" * 20_000),
    (431, "GET / HTTP/1.1|Host: h|" + "a: b|" * 100 + "|"),
    (431, CHUNKED + "0|" + "a: b|" * 3000),
    (501, "POST / HTTP/1.1|Host: h|Transfer-Encoding: gzip, chunked||"),
    (505, "GET / HTTP/2.0||"),
]
NODE_CLIENT = """
const agent = new http.Agent({keepAlive: true, maxSockets: 1});
for (const word of ["one", "two"]) {
  const url = `http://127.0.0.1:${process.argv[1]}/echo`;
  const request = http.request(url, {method: "POST", agent}, (response) =>
    response.on("data", (data) => console.log(response.statusCode, `${data}`)));
  request.write(word);
  request.end("!");
}
"""


def wire(text):
    """`|` stands for CRLF."""
    return text.replace("|", "\r\n").encode("latin-1")


def has_ipv6_loopback():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


class Client:
    def __init__(self, port, host="127.0.0.1"):
        self.socket = socket.create_connection((host, port), SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")
        self.headers = None

    def close(self):
        self.stream.close()
        self.socket.close()

    def send(self, text):
        self.socket.sendall(wire(text))
        return self

    def response(self, has_body=True):
        status = int(self.stream.readline().split()[1])
        self.headers = http.client.parse_headers(self.stream)
        size = int(self.headers.get("Content-Length", 0)) if has_body else 0
        return status, self.stream.read(size)

    def get(self, target="/"):
        return self.send(f"GET {target} HTTP/1.1|Host: h||").response()

    def rest(self):
        return self.stream.read()


class Server(ProbeTest):
    def serve(self, timeout=60_000, connections=256, address="127.0.0.1:0"):
        limits = map(str, [timeout, connections])
        self.server = self.start(address, *limits, stdout=subprocess.PIPE, text=True)
        self.port = int(self.server.stdout.readline())
        self.url = f"http://127.0.0.1:{self.port}"

    def connect(self, *host):
        client = Client(self.port, *host)
        self.addCleanup(client.close)
        return client

    def output_of(self, *command, **options):
        return subprocess.run(
            command, capture_output=True, check=True, timeout=SECONDS, **options
        ).stdout

    def test_curl(self):
        self.serve()
        curl = ["curl", "--silent", "--fail", "--noproxy", "*"]
        body = random.Random(1).randbytes(MEBIBYTE)
        for header in ("Expect: 100-continue", "Transfer-Encoding: chunked"):
            post = [*curl, "-H", header, "--data-binary", "@-", f"{self.url}/echo"]
            self.assertEqual(self.output_of(*post, input=body), body)
        twice = [
            *curl,
            "--write-out",
            " %{num_connects};",
            f"{self.url}/a",
            f"{self.url}/b",
        ]
        self.assertEqual(self.output_of(*twice), b"GET /a 1;GET /b 0;")
        self.assertIn(
            b"Content-Length: 6\r\n", self.output_of(*curl, "--head", self.url)
        )

    def test_node(self):
        self.serve()
        said = self.output_of("node", "--eval", NODE_CLIENT, str(self.port))
        self.assertEqual(said, b"200 one!\n200 two!\n")

    @only_on(SYSTEM if has_ipv6_loopback() else None)
    def test_ipv6(self):
        self.serve(address="[::1]:0")
        self.assertEqual(self.connect("::1").get(), (200, b"GET /"))

    def test_framing_of_responses(self):
        self.serve()
        client = self.connect()
        self.assertEqual(
            client.send("HEAD /size/9 HTTP/1.1|Host: h||").response(has_body=False),
            (200, b""),
        )
        date = email.utils.parsedate_to_datetime(client.headers["Date"])
        self.assertEqual(
            client.headers["Date"], email.utils.format_datetime(date, usegmt=True)
        )
        self.assertAlmostEqual(date.timestamp(), time.time(), delta=SECONDS)
        self.assertEqual(client.get("/status/204"), (204, b""))
        self.assertEqual(client.get("/status/101"), (500, b"body"))
        self.assertEqual(client.get("/size/30000000"), (200, bytes(30_000_000)))
        client.send(
            "GET /old HTTP/1.0|Connection: Keep-Alive||"
            "GET /older HTTP/1.0||GET /lost HTTP/1.0||"
        )
        self.assertEqual(
            (client.response(), client.headers["Connection"]),
            ((200, b"GET /old"), "keep-alive"),
        )
        self.assertEqual(
            (client.response(), client.rest()), ((200, b"GET /older"), b"")
        )

    def test_pipelining_beyond_what_the_socket_holds(self):
        self.serve()
        sizes = [100_000 + n for n in range(300)] + [n % 7 for n in range(2000)]
        client = self.connect()
        with ThreadPoolExecutor() as pool:
            pool.submit(
                client.send, "".join(f"GET /size/{n} HTTP/1.1|Host: h||" for n in sizes)
            )
            self.assertEqual(self.connect().get(), (200, b"GET /"))
            self.assertEqual([len(client.response()[1]) for _ in sizes], sizes)

    def test_requests_cut_at_every_byte(self):
        self.serve()
        whole = wire(
            CHUNKED
            + "2;x=y|ab|00A|0123456789|0|T: v||"
            + "POST /echo HTTP/1.1|Host: h|Content-Length: 2||cd"
        )
        client = self.connect()
        for cut in range(1, len(whole)):
            client.socket.sendall(whole[:cut])
            time.sleep(0.002)
            client.socket.sendall(whole[cut:])
            self.assertEqual(
                [client.response(), client.response()],
                [(200, b"ab0123456789"), (200, b"cd")],
            )

    def test_consent_comes_before_the_body(self):
        self.serve()
        client = self.connect().send(
            "POST /echo HTTP/1.1|Host: h|Expect: 100-continue|Content-Length: 2||"
        )
        self.assertEqual(client.response(), (100, b""))
        self.assertEqual(client.send("ab").response(), (200, b"ab"))

    def test_refusals(self):
        self.serve()
        bystander = self.connect()
        for status, text in REFUSED:
            with self.subTest(text[:70]):
                client = self.connect().send(text)
                self.assertEqual((client.response()[0], client.rest()), (status, b""))
                self.assertEqual(bystander.get(), (200, b"GET /"))

    def test_half_closed(self):
        self.serve()
        for text, status in [
            ("GET / HTTP/1.1|Host: h||", 200),
            ("GET / HTTP/1.1|Ho", 400),
            ("POST / HTTP/1.1|Host: h|Content-Length: 9||abc", 400),
        ]:
            client = self.connect().send(text)
            client.socket.shutdown(socket.SHUT_WR)
            self.assertEqual((client.response()[0], client.rest()), (status, b""))

    def test_slow_clients(self):
        self.serve(timeout=1000)
        start = time.monotonic()
        idle, deaf = (
            self.connect(),
            self.connect().send("GET /size/99000000 HTTP/1.1|Host: h||"),
        )
        body = self.connect().send("POST / HTTP/1.1|Host: h|Content-Length: 9||abc")
        head = self.connect()
        # A byte now and then wins no time.
        while time.monotonic() < start + 1.5:
            head.send("G")
            self.assertEqual(self.connect().get(), (200, b"GET /"))
            time.sleep(0.1)
        self.assertEqual(
            [head.response()[0], body.response()[0], idle.rest()], [408, 408, b""]
        )
        time.sleep(1)
        self.assertLess(len(deaf.rest()), 99_000_000)

    def test_clients_over_the_limit_wait(self):
        self.serve(connections=1)
        first = self.connect()
        first.get()
        second = self.connect().send("GET /second HTTP/1.1|Host: h||")
        second.socket.settimeout(0.3)
        with self.assertRaises(TimeoutError):
            second.socket.recv(1)
        second.socket.settimeout(SECONDS)
        first.close()
        self.assertEqual(second.response(), (200, b"GET /second"))

    def test_text_splits_no_header_and_forges_no_line(self):
        self.serve()
        body = "x|Set-Cookie: y||2031-01-01T00:00:00.000Z ERROR forged"
        client = self.connect().send(
            f"POST /reflect HTTP/1.1|Host: h|Content-Length: {len(wire(body))}||{body}"
        )
        self.assertEqual(
            (client.response()[0], client.headers["Set-Cookie"]), (422, None)
        )
        logged = re.escape(body.replace("|", r"\r\n"))
        self.assertRegex(
            self.server.stdout.readline(),
            rf"\A[-0-9]{{10}}T[:.0-9]{{12}}Z INFO {logged}\n",
        )

    def test_stopping_finishes_what_has_begun(self):
        self.serve()
        idle, begun = self.connect(), self.connect()
        idle.get()
        begun.get()
        begun.send("POST /echo HTTP/1.1|Host: h|Content-Length: 4||ab")
        self.assertEqual(self.connect().get("/stop")[0], 200)
        self.assertEqual(idle.rest(), b"")
        self.assertRaises(ConnectionRefusedError, self.connect)
        self.assertEqual(
            (begun.send("cd").response(), begun.headers["Connection"]),
            ((200, b"abcd"), "close"),
        )
        self.assertEqual(self.server.wait(SECONDS), 0)

    @only_on("linux")
    def test_sigterm_under_load(self):
        """Each client always has a request under way, so each must get an answer."""
        self.serve()
        first, second = "POST /echo HTTP/1.1|Host: h|Content-Length: 4||ab", "cd"

        def keep_asking(client):
            while client.headers["Connection"] != "close":
                self.assertEqual(client.send(second + first).response(), (200, b"abcd"))

        clients = [self.connect() for _ in range(50)]
        for client in clients:
            client.send("GET / HTTP/1.1|Host: h||" + first).response()
        with ThreadPoolExecutor(len(clients)) as pool:
            results = pool.map(keep_asking, clients)
            time.sleep(0.5)
            self.server.terminate()
            self.assertEqual(len(list(results)), len(clients))
        self.assertEqual(self.server.wait(SECONDS), 0)

    @only_on("linux")
    def test_second_signal_ends_the_process(self):
        self.serve()
        self.connect().send("GET /sleep/600000 HTTP/1.1|Host: h||")
        self.assertEqual(self.server.stdout.readline(), "sleeping\n")
        self.server.send_signal(signal.SIGINT)
        self.assertRaises(subprocess.TimeoutExpired, self.server.wait, 0.3)
        self.server.terminate()
        self.assertEqual(self.server.wait(SECONDS), -signal.SIGTERM)

    @only_on("linux")
    def test_wrk_meets_no_error_and_memory_stays(self):
        def load():
            report = self.output_of(
                "wrk", "-t1", "-c200", "-d2s", "--timeout=60s", self.url
            ).decode()
            self.assertNotRegex(report, "Socket errors|Non-2xx")
            self.assertGreater(int(re.search(r"(\d+) requests in", report)[1]), 1000)
            status = Path(f"/proc/{self.server.pid}/status").read_text()
            return int(re.search(r"VmRSS:\s*(\d+)", status)[1])

        self.serve()
        kilobytes = load()
        self.assertLess(load(), kilobytes + 500)


if __name__ == "__main__":
    main()
