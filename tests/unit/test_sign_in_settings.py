import pytest

from judge.errors import BadInput
from judge.settings import load_settings

SOUND = {
    "PUBLIC_URL": "https://judge.example/",
    "SMTP_URL": "smtp://site:hunter22@mail.example",
    "MAIL_FROM": "Tenguess <judge@school.example>",
    "OIDC__GOOGLE__ISSUER": "https://accounts.example",
    "OIDC__GOOGLE__CLIENT_ID": "12345",
    "OIDC__GOOGLE__CLIENT_SECRET": "hunter22",
}


def load(monkeypatch, **changes):
    for name, value in (SOUND | changes).items():
        monkeypatch.setenv(f"TENGUESS_{name}", value)
    return load_settings()


def test_the_settings_reach_another_process_and_show_no_secret(monkeypatch):
    settings = load(monkeypatch)
    assert (settings.public_url, settings.oidc["google"].label) == ("https://judge.example", "Google")
    assert "hunter22" not in repr(settings)
    for name in SOUND:
        monkeypatch.delenv(f"TENGUESS_{name}")
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)
    assert load_settings() == settings


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("PUBLIC_URL", "", "need the site's URL"),
        ("PUBLIC_URL", "judge.example", "must start with https://"),
        ("PUBLIC_URL", "https://judge.example/cup", "no path"),
        ("MAIL_FROM", "", "needs a sender"),
        ("SMTP_URL", "smtp://site:hunter22/x@mail.example", "write / ? # as"),
        ("OIDC", "{", "not valid JSON"),
        ("OIDC__GOOGLE__ISSUER", "http://accounts.example", "must start with https://"),
        ("OIDC__GOOGLE__CLIENT_SECRET", "", "required"),
        ("OIDC__GOOGLE__SECRET", "hunter22", "not permitted"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, cause):
    with pytest.raises(BadInput) as refusal:
        load(monkeypatch, **{name: value})
    assert refusal.value.message.startswith(f"TENGUESS_{name} cannot be used")
    assert cause in refusal.value.message
    assert "hunter22" not in refusal.value.message
