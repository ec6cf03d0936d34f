"""Serves a folder on loopback, with ranges, and with the faults that a test sets.

As a program it takes the folder, prints its URL, and runs until it is stopped.
"""

import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Server(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder = Path(folder)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []  # Each file's name, and the offset that was asked for.
        self.takes_ranges = True
        self.cut = {}  # By name, the bytes after which the connection is dropped.
        self.endless = set()  # The files that go on for ever.

    def start(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = Path(self.path).name
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        self.server.requests.append((name, int(asked[1]) if asked else 0))
        if not (self.server.folder / name).is_file():
            self.send_error(404)
            return
        data = (self.server.folder / name).read_bytes()
        start = int(asked[1]) if asked and self.server.takes_ranges else 0
        self.send_response(206 if start else 200)
        if start:
            whole = len(data)
            self.send_header("Content-Range", f"bytes {start}-{whole - 1}/{whole}")
        if name not in self.server.endless:
            self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        try:
            self.wfile.write(data[start : self.server.cut.get(name)])
            while name in self.server.endless:
                self.wfile.write(data)
        except ConnectionError:
            pass

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    server = Server(sys.argv[1])
    print(server.url, flush=True)
    server.serve_forever()
