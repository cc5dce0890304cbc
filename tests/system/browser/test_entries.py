"""A folder, a zip or a notebook in the editor, and a submission's files."""

import json

from playwright.sync_api import expect

from judge.store.models import Role
from tests.support.browsing import inspect
from tests.support.entries import PROJECT, write_folder, zipped
from tests.support.rows import FIRST_FIT


def choose(page, name, data):
    page.locator("[name=file]").set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def editor(stage, **fields):
    slug = stage.contest(stage.person("boss", Role.ORGANISER), **fields)
    page = stage.visit(f"/contests/{slug}", stage.person())
    page.locator(".ace_content").click()
    page.keyboard.press("Control+End")
    page.keyboard.type("# mine")
    return page


def test_a_folder_is_tried_and_submitted_and_its_errors_lead_to_their_lines(stage, tmp_path):
    page = editor(stage)
    noisy = "import traceback\ndef matches(a, b):\n    a == b and traceback.print_stack(limit=1)\n"
    files = PROJECT | {"scoring.py": noisy + "    return sum(p == q for p, q in zip(a, b))\n", "table.bin": bytes(9)}
    page.locator("[webkitdirectory]").set_input_files(write_folder(tmp_path / "solver", files | {".git/HEAD": "x"}))
    expect(page.locator("#draft-status")).to_contain_text("solver.zip is sent as it is, with its 4 files")
    expect(page.locator(".ace_content")).to_contain_text("from scoring import matches")
    press(page, "Try it")
    expect(page.locator("#trial")).to_contain_text("Solved")
    inspect(page)
    page.get_by_role("button", name="Submit").dblclick()
    expect(page.locator("#rank")).to_have_text("1 of 1")
    expect(page.locator("ul.files li")).to_have_count(4)
    page.locator("pre.log a").first.click()
    expect(page.locator("#L3")).to_contain_text("print_stack")
    inspect(page)
    page.get_by_role("link", name="table.bin").click()
    expect(page.locator("#source")).to_contain_text("table.bin is not text")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the zip").click()
    assert download.value.suggested_filename.endswith(".zip")
    page.get_by_role("link", name="My submissions").click()
    expect(page.locator("table.own tbody tr")).to_have_count(1)


def test_a_zip_asks_for_its_main_file_and_leaves_the_draft_alone(stage):
    page = editor(stage, quotas={"files": 4})
    choose(page, "bad.zip", zipped(PROJECT | {"../up.py": "x"}))
    expect(page.get_by_role("alert")).to_contain_text("outside the zip's folder")
    choose(page, "two.zip", zipped(PROJECT | {"old.py": FIRST_FIT + b"# old"}))
    expect(page.get_by_role("alert")).to_contain_text("Choose the main file")
    page.get_by_label("Main file").select_option("old.py")
    expect(page.locator(".ace_content")).to_contain_text("# old")
    press(page, "Back to my draft")
    expect(page.locator(".ace_content")).to_contain_text("# mine")

    choose(page, "five.zip", zipped(PROJECT | {"a.txt": "x", "b.txt": "x"}))
    expect(page.get_by_role("alert")).to_contain_text("has 5 files, and this contest's limit is 4")
    expect(page.locator(".ace_content")).to_contain_text("# mine")

    cells = [{"cell_type": "code", "source": "%pip install numpy"}, {"cell_type": "code", "source": FIRST_FIT.decode()}]
    choose(page, "Untitled.ipynb", json.dumps({"cells": cells}).encode())
    expect(page.locator(".ace_content")).to_contain_text("# %pip")
    press(page, "Submit")
    expect(page.locator("#rank")).to_have_text("1 of 1")


def test_the_draft_is_never_sent_in_the_place_of_a_zip(stage):
    page, held = editor(stage), []
    page.route("**/editor/read", lambda route: held.append(route))
    choose(page, "bot.zip", zipped(PROJECT | {"main.py": "def findSecretword(words, master):\n    return 1\n"}))
    expect(page.locator("#editor")).to_have_attribute("inert", "")
    expect(page.locator("#draft-status")).to_have_text("Reading bot.zip…")
    held[0].continue_()
    stage.expected_refusals = 2
    for _ in range(2):
        with page.expect_response(lambda response: response.status == 422):
            press(page, "Submit")
        expect(page.get_by_role("alert")).to_contain_text("findSecretword")
    expect(page.locator("#draft-status")).to_contain_text("bot.zip is sent as it is")
