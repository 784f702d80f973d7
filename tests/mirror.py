"""A Maven repository on this machine, made of the jars that are already downloaded."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from kg.server.jars import neo4j_folder


class Mirror(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.jars = {jar.name: jar for jar in neo4j_folder().glob("*/*.jar")}
        self.served = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        """Its clients get killed."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        jar = self.server.jars.get(self.path.rpartition("/")[2])
        if jar is None:
            self.send_error(404)
            return
        self.server.served.append(jar.name)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(jar.read_bytes())

    def log_message(self, *message):
        pass
