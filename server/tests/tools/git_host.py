#!/usr/bin/env python3
"""Serves one git repository over HTTP on 127.0.0.1, to whoever has its password, and prints its address.

Usage: git_host.py REPOSITORY NAME:PASSWORD
"""

import base64
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPOSITORY, CREDENTIAL = sys.argv[1:]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.headers["Authorization"] != f"Basic {base64.b64encode(CREDENTIAL.encode()).decode()}":
            return self.send_error(403)
        path, _, query = self.path.partition("?")
        variables = {
            "PATH": os.environ["PATH"],
            "PATH_TRANSLATED": REPOSITORY + path,
            "GIT_HTTP_EXPORT_ALL": "1",
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "REMOTE_USER": "ci",
        }
        request = self.rfile.read(int(self.headers.get("Content-Length", "0")))
        reply = subprocess.run(["git", "http-backend"], input=request, env=variables, stdout=subprocess.PIPE, check=True)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply.stdout)

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(f"127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
