"""Starts the provider in provider_process.py, and gives it clients and users."""

import secrets
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.support.waiting import PATIENCE


@dataclass(frozen=True)
class OpenIdProvider:
    url: str
    http: httpx.Client

    def settings(self, site_url, name="campus", **more):
        """Registers the site, and gives its `oidc` setting."""
        client = self.http.post("/clients", data={"redirect_uri": f"{site_url}/login/with/{name}/callback"})
        return {name: {"issuer": f"{self.url}/o", **client.json(), **more}}

    def person(self, email, verified=True, subject=None, **claims):
        """Adds or changes a user. Their subject is all that the login page asks for."""
        subject = subject or secrets.token_hex(8)
        self.http.put(
            f"/users/{subject}", json={"email": email, "email_verified": verified, **claims}
        ).raise_for_status()
        return subject

    def authorize(self, url, subject):
        """Where the provider sends a browser that has logged in at that URL."""
        self.http.cookies.clear()
        self.http.post(self.http.get(url).headers["location"], data={"subject": subject})
        return self.http.get(url).headers["location"]


@contextmanager
def running_provider(folder):
    # With -P, since this folder has a module with the name of one in the standard library.
    script = sys.executable, "-P", Path(__file__).with_name("provider_process.py"), folder / "provider.db"
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(["setpriv", "--pdeathsig=KILL", *script], stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            url = process.stdout.readline().decode().strip()
            assert url, (folder / "log").read_text()
            with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as http:
                yield OpenIdProvider(url, http)
        finally:
            process.kill()
