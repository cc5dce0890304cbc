"""The authorisation code flow of OpenID Connect, with PKCE and a nonce.

Nothing is stored between its two requests. The state is signed with the browser's own cookie, and the nonce and the
code verifier are derived from both, so any process can finish what any tab began.
"""

import hmac
import re
import secrets
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Literal, Self

import anyio
import httpx2
import structlog
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client.errors import InvalidIDTokenError, MismatchingIssuerError
from authlib.integrations.starlette_client import StarletteIntegration, StarletteOAuth2App
from joserfc.errors import JoseError

from judge.accounts.identities import Profile
from judge.accounts.mail import as_address
from judge.errors import BadInput
from judge.schemas.refusals import Conflict, Forbidden, NotFound
from judge.settings import Provider, Settings

TIMEOUT_SECONDS = 15
"""For all that one request asks of the provider."""
STATE_SECONDS = 30 * 60
MAX_CLAIM = 255

Purpose = Literal["login", "link"]

_STATE = re.compile(r"\d{1,12}\.[\w-]+\.\w+", re.ASCII)
_WRONG_CLAIMS = {
    "iss": "is from another issuer than the one that this site is set up for",
    "aud": "is for another audience than this site",
    "azp": "is for another audience than this site",
    "nonce": "has the wrong nonce, so it belongs to another sign-in",
}

log = structlog.get_logger()


@dataclass(frozen=True)
class Flow:
    name: str
    provider: Provider
    redirect_uri: str
    secret: str
    """The visitor's cookie."""

    @classmethod
    def of(cls, settings: Settings, name: str, secret: str) -> Self:
        if name not in settings.oidc:
            raise NotFound("unknown_provider", f"This site has no provider called {name[:20]!r}.")
        return cls(name, settings.oidc[name], f"{settings.public_url}/login/with/{name}/callback", secret)

    async def start(self, purpose: Purpose) -> str:
        """The provider's URL to send the browser to."""
        body = f"{int(time.time())}.{secrets.token_urlsafe(16)}"
        state = f"{body}.{self._derive(purpose, body)}"
        async with self._client() as client:
            request = await client.create_authorization_url(
                self.redirect_uri,
                state=state,
                nonce=self._derive("nonce", state),
                code_verifier=self._derive("verifier", state),
            )
        return str(request["url"])

    def _check_state(self, purpose: Purpose, state: str) -> None:
        """Refuses a state that this browser was not given, or not lately."""
        body, _, signature = state.rpartition(".")
        if not (_STATE.fullmatch(state) and hmac.compare_digest(signature, self._derive(purpose, body))):
            message = (
                f"{self.provider.label} sent a wrong state: this sign-in did not begin in this browser, or it has "
                "signed in or out since. Start again, with cookies on."
            )
            raise Forbidden("bad_state", message)
        if time.time() - int(body.partition(".")[0]) > STATE_SECONDS:
            raise Forbidden("bad_state", f"This sign-in began over {STATE_SECONDS // 60} minutes ago. Start again.")

    async def finish(self, purpose: Purpose, query: Mapping[str, str]) -> Profile:
        """`query` is the callback's."""
        state = query.get("state", "")
        self._check_state(purpose, state)
        if query.get("iss", self.provider.issuer) != self.provider.issuer:
            raise self._failure(f"sent a response that {_WRONG_CLAIMS['iss']}")
        if "error" in query or not query.get("code"):
            cause = f"{query.get('error', 'it sent no code')} {query.get('error_description', '')}"
            raise self._failure(f"did not sign you in: {cause}")
        async with self._client() as client:
            verifier = self._derive("verifier", state)
            token = await client.fetch_access_token(self.redirect_uri, code=query["code"], code_verifier=verifier)
            claims = await client.parse_id_token(token, self._derive("nonce", state))
            if claims is None:
                raise self._failure("sent no ID token")
            # Campus providers often leave all but the subject out of the token.
            wanted = {self.provider.email_claim or "email", self.provider.id_claim} - {""}
            if wanted - claims.keys() and "userinfo_endpoint" in client.server_metadata:
                return self._profile(claims, await client.userinfo(token={**token, "userinfo": claims}))
        return self._profile(claims)

    def _profile(self, *sources: Mapping[str, Any]) -> Profile:
        """An address counts only with the `email_verified` that came beside it."""
        provider, subject = self.provider, _text("sub", *sources[:1])
        if not subject:
            raise self._failure("sent an ID token without a usable subject")
        verified = [each for each in sources if each.get("email_verified") in (True, "true")]
        email = _text(provider.email_claim, *sources) if provider.email_claim else _text("email", *verified)
        roster_id = _text(provider.id_claim, *sources) if provider.id_claim else ""
        roster_id = roster_id.lower() if roster_id.isascii() else ""
        return Profile(provider.label, provider.issuer, subject, _text("name", *sources), as_address(email), roster_id)

    def _derive(self, use: str, text: str) -> str:
        return hmac.digest(self.secret.encode(), f"{use} {self.name} {text}".encode(), "sha256").hex()

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[StarletteOAuth2App]:
        """A new one each time, so that a provider's new keys hold at once. Every failure in the block gets a cause."""
        provider = self.provider
        try:
            with anyio.fail_after(TIMEOUT_SECONDS):
                yield StarletteOAuth2App(
                    StarletteIntegration(self.name),
                    client_id=provider.client_id,
                    client_secret=provider.client_secret,
                    issuer=provider.issuer,
                    server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
                    client_kwargs={
                        "scope": f"openid {provider.scopes}",
                        "code_challenge_method": "S256",
                        "timeout": None,
                    },
                )
        except TimeoutError:
            raise self._failure(f"did not respond within {TIMEOUT_SECONDS} s") from None
        except httpx2.HTTPStatusError as error:
            raise self._failure(f"responded with status {error.response.status_code} at {error.request.url}") from None
        except httpx2.HTTPError as error:
            raise self._failure(f"cannot be reached: {error or type(error).__name__}") from None
        except MismatchingIssuerError as error:
            raise self._failure(f"names another issuer than expected. {error.description.split('. If')[0]}") from None
        except InvalidIDTokenError as error:
            wrong = _WRONG_CLAIMS.get(getattr(error.__cause__, "claim", ""), f"is not valid: {error}")
            raise self._failure(f"sent an ID token that {wrong}") from None
        except AuthlibBaseError as error:
            raise self._failure(f"refused the sign-in: {error}") from None
        except (JoseError, ValueError, TypeError, LookupError, AttributeError, RuntimeError) as error:
            # Authlib takes the shape of the provider's JSON on trust.
            raise self._failure(f"sent a response that is not OpenID Connect: {error}") from None

    def _failure(self, problem: str) -> BadInput:
        message = f"{self.provider.label} {' '.join(problem.split())[:400].rstrip('.: ')}."
        log.warning("A sign-in through a provider failed.", cause=message)
        return Conflict("provider_failed", f"{message} Nothing was changed.")


def _text(claim: str, *sources: Mapping[str, Any]) -> str:
    """The claim's first usable value. Directories send a list of one, or a number."""
    for source in sources:
        value = source.get(claim)
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        if type(value) in (str, int) and 0 < len(text := str(value)) <= MAX_CLAIM and text.isprintable():
            return text
    return ""
