"""Serves the style and guide to the compose file's Browser, whose jar we cannot add to.

Usage: python -m cypher.serve_guide HOST PORT BROWSER_ORIGIN
"""

import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from kg.cypher.guide import browser_files


def main(host: str, port: str, browser_origin: str) -> None:
    files = {f"/{name}": text.encode() for name, text in browser_files().items()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(HTTPStatus.OK if self.path in files else HTTPStatus.NOT_FOUND)
            self.send_header("Access-Control-Allow-Origin", browser_origin)
            self.send_header("Access-Control-Allow-Headers", "*")
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            self.wfile.write(files.get(self.path, b""))

        do_OPTIONS = do_GET

    ThreadingHTTPServer((host, int(port)), Handler).serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
