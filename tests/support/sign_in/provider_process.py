"""An OpenID provider made of Django OAuth Toolkit, which shares no code with Authlib. It prints its URL, and serves.

It checks the client's secret, the redirect URI and PKCE. Only its login page is ours, and that asks for no password.
"""

import json
import secrets
import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.http import HttpResponse, HttpResponseRedirect, JsonResponse
from django.urls import include, path
from jwcrypto.jwk import JWK

settings.configure(
    SECRET_KEY=secrets.token_hex(),
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    LOGIN_URL="/login",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1]}},
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "oauth2_provider"],
    MIGRATION_MODULES=dict.fromkeys(("auth", "contenttypes", "oauth2_provider")),
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    SESSION_ENGINE="django.contrib.sessions.backends.signed_cookies",
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    LOGGING={"version": 1, "handlers": {"log": {"class": "logging.StreamHandler"}}, "root": {"handlers": ["log"]}},
    OAUTH2_PROVIDER={
        "OIDC_ENABLED": True,
        "OIDC_RSA_PRIVATE_KEY": JWK.generate(kty="RSA", size=2048).export_to_pem(True, None).decode(),
        "OAUTH2_VALIDATOR_CLASS": f"{__name__}.Validator",
        "PKCE_REQUIRED": True,
        "SCOPES": dict.fromkeys(("openid", "email", "profile"), ""),
    },
)
django.setup()

from django.contrib import auth  # noqa: E402 - These need the settings.
from oauth2_provider.models import Application  # noqa: E402
from oauth2_provider.oauth2_validators import OAuth2Validator  # noqa: E402

CLAIMS = {}
LOGIN_PAGE = """<!doctype html><title>Campus</title><link rel="icon" href="data:,">
<form method="post"><label>User <input name="subject"></label><button>Log in</button></form>"""


class Validator(OAuth2Validator):
    oidc_claim_scope = None

    def get_additional_claims(self, request):
        return {"sub": request.user.username, **CLAIMS[request.user.username]}


def log_in(request):
    if request.method == "GET":
        return HttpResponse(LOGIN_PAGE)
    auth.login(request, auth.get_user_model().objects.get(username=request.POST["subject"]))
    return HttpResponseRedirect(request.GET["next"])


def put_user(request, subject):
    auth.get_user_model().objects.get_or_create(username=subject)
    CLAIMS[subject] = json.loads(request.body)
    return JsonResponse({})


def add_client(request):
    secret = secrets.token_hex()
    client = Application.objects.create(
        client_secret=secret,
        client_type=Application.CLIENT_CONFIDENTIAL,
        authorization_grant_type=Application.GRANT_AUTHORIZATION_CODE,
        algorithm=Application.RS256_ALGORITHM,
        redirect_uris=request.POST["redirect_uri"],
        skip_authorization=True,
    )
    return JsonResponse({"client_id": client.client_id, "client_secret": secret})


urlpatterns = [
    path("o/", include("oauth2_provider.urls")),
    path("login", log_in),
    path("users/<subject>", put_user),
    path("clients", add_client),
]


class Server(ThreadingMixIn, WSGIServer):
    """A browser opens connections ahead of need, and one thread would wait on those."""


if __name__ == "__main__":
    call_command("migrate", run_syncdb=True, verbosity=0)
    with make_server("127.0.0.1", 0, WSGIHandler(), Server) as server:
        print(f"http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
