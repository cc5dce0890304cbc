"""A serious bot: modules and a large table, from a folder to its rank."""

from tests.support.commands import sign_up
from tests.support.entries import table_bot, write_folder
from tests.support.servers import NO_CONTESTS, Site


def test_it_is_ranked_and_its_files_are_fetched_once(server_settings, database, tmp_path):
    files = table_bot()
    assert len(files["table.npy"]) > 20e6
    with Site(server_settings.model_copy(update=NO_CONTESTS), tmp_path) as site:
        slug = site.add_contest(None, game="wordle", settings={}, provisional_games=1_200)
        result = sign_up(site, "ada").json("submit", write_folder(tmp_path / "solver", files), "--contest", slug)
        assert (result["rank"], result["entry"], result["summary"]["solved"]) == (1, "main.py", 1_200)
        assert result["summary"]["score"] < 3.5
        assert site.output().count("A batch was played.") > 2
        assert site.output().count("An entry's files are fetched.") == 1
