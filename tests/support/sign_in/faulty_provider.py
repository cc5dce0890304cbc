"""A small provider in a thread, which sends whatever a test tells it to."""

import json
import threading
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey


class FaultyProvider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = ECKey.generate_key("P-256", {"kid": "1"})
        self.claims, self.metadata, self.userinfo, self.raw = {}, {}, {}, {}
        """What replaces the right values. `raw` has a status and a body for a path."""

    def authorize(self, url):
        """The query of the callback."""
        self.asked = dict(parse_qsl(urlsplit(url).query))
        return {"code": "the-code", "state": self.asked["state"]}

    def respond(self, path, form):
        endpoints = {f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "userinfo")}
        if path == "/jwks":
            return {"keys": [self.key.as_dict(private=False)]}
        if path == "/userinfo":
            return {"sub": "someone"} | self.userinfo
        if path != "/token":
            own = {
                "issuer": self.url,
                "jwks_uri": f"{self.url}/jwks",
                "id_token_signing_alg_values_supported": ["ES256"],
            }
            return own | endpoints | self.metadata
        challenge = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).rstrip(b"=").decode()
        if (challenge, "S256") != (self.asked["code_challenge"], self.asked["code_challenge_method"]):
            return {"error": "invalid_grant"}
        now = int(time.time())
        claims = {"iss": self.url, "sub": "someone", "aud": "site", "iat": now, "exp": now + 600}
        token = jwt.encode(
            {"alg": "ES256", "kid": "1"}, claims | {"nonce": self.asked["nonce"]} | self.claims, self.signing_key
        )
        return {"access_token": "access", "token_type": "Bearer", "id_token": token}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        status, body = self.server.raw.get(self.path) or (200, json.dumps(self.server.respond(self.path, form)))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def faulty_provider():
    with FaultyProvider() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
