"""A web server of the tests' own, on the loopback address."""

import io
import json
import ssl
import threading
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.helpers.tex import run


def archive(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, content in files.items():
            opened.writestr(name, content if isinstance(content, str) else json.dumps({"entries": [content]}))
    return stream.getvalue()


def certificate():
    """The path of a new self-signed certificate for the loopback address. Its key stands beside it."""
    key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "server.key")
    names = ("-subj", "/CN=tests", "-addext", "subjectAltName=IP:127.0.0.1")
    run("openssl", "req", "-x509", "-days", "2", *key, *names, "-out", "server.pem", check=True)
    return Path("server.pem").resolve()


@contextmanager
def serving(pages, certificate=None):
    """Gives the base URL. A page is bytes, a function that answers by itself, or a URL to redirect to."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages.get(self.path)
            if isinstance(page, str):
                self.send_response(302)
                self.send_header("Location", page)
                self.end_headers()
                return
            self.send_response(404 if page is None else 200)
            self.end_headers()
            with suppress(OSError):
                page(self.wfile) if callable(page) else self.wfile.write(page or b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
