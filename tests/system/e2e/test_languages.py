"""Languages on a real site."""

from judge.games.starters import starter
from judge.settings import Settings
from submissions.languages import all_languages, get_language
from tests.support.bots import GAME
from tests.support.servers import NO_CONTESTS, Site


def languages_of(site):
    def reported():
        listed = site.http.get("/api/v1/languages").json()["languages"]
        return any(language["available"] for language in listed) and listed

    return {language["id"]: language for language in site.wait_for(reported)}


def test_every_language_is_proved_and_judged_and_compiled_once(tmp_path):
    settings = Settings(data=tmp_path / "data", workers=2, **NO_CONTESTS)
    with Site(settings, tmp_path) as site:
        listed = languages_of(site)
        assert list(listed) == [language.id for language in all_languages()]
        assert all(language["versions"] and not language["install"] for language in listed.values())

        token = site.add_user("ada", admin=True)
        contest = site.add_contest(token, settings={}, provisional_games=30)

        proved = set(settings.cache.glob("*.program"))

        def submit(language):
            # A further line end makes each differ from the starter that the worker compiled to test the language.
            bot = starter(GAME, language)
            return site.submit(token, bot.read_bytes() + b"\n", contest=contest, filename=bot.name)

        ids = {language.id: submit(language) for language in all_languages()}
        results = {name: site.result(token, submission) for name, submission in ids.items()}

    compiled = [name for name, result in results.items() if get_language(name).styles[result["style"]].compile]
    assert (
        len(set(settings.cache.glob("*.program")) - proved) == len(compiled) - 1
    )  # PowerShell compiles only its harness.
    for name, result in results.items():
        assert (result["status"], result["language"], result["notes"]) == ("judged", name, []), result["message"]
        assert result["summary"] == results["python"]["summary"]
