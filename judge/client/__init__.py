"""The HTTP client of a Tenguess site."""

from judge.client.connection import site_url
from judge.client.routes import Client

__all__ = ["Client", "site_url"]
