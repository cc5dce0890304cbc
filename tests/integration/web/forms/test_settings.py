"""A Settings form that was left open saves only what its user changed."""

import pytest

from tests.support.cup import soon
from tests.support.forms import alert, be, form_of

EDIT = "/contests/test/organise/edit"
pytestmark = pytest.mark.parametrize("backend", ["sqlite"])


@pytest.fixture
def open_settings(web, cup, database):
    cup.edit(statement="Line\n\nand line")
    be(web, database, "root")
    return lambda: form_of(web.get(EDIT), EDIT)


def save(web, form, **typed):
    assert form_of(form.send(web, step="preview", **typed), EDIT).send(web, step="save").status_code == 303


@pytest.mark.parametrize(
    ("first", "elsewhere"),
    [
        ({}, {"ends_at": soon(days=1)}),
        ({"ends_at": soon(days=1)}, {"ends_at": soon(days=2)}),
        ({"ends_at": soon(days=1)}, {"ends_at": None}),
        ({}, {"access": "invitation", "statement": "New", "team_size": 3}),
        ({"open_sources": True, "tie_break": "bytes"}, {"open_sources": False, "tie_break": "none"}),
        ({"languages": ["python"]}, {"languages": ["java"], "quotas": {"per_day": 5}}),
        ({}, {"words": ["acckzz", "ccbazz"], "settings": {"limit": 6}, "limits": {"memory_mib": 256}}),
    ],
)
def test_what_was_changed_elsewhere_stays(web, cup, open_settings, first, elsewhere):
    assert cup.edit(**first).is_success
    form = open_settings()
    assert cup.edit(**elsewhere).is_success
    expected = cup.get("/spec") | {"title": "Mine"}
    save(web, form, title="Mine", zone="Asia/Tokyo")
    assert cup.get("/spec") == expected


def test_a_change_between_the_preview_and_the_save_stays(web, cup, open_settings):
    preview = form_of(open_settings().send(web, step="preview", title="Mine"), EDIT)
    cup.edit(access="invitation")
    preview.send(web, step="save")
    assert [cup.get()[name] for name in ("title", "access")] == ["Mine", "invitation"]


def test_a_field_that_both_changed_is_named_and_can_then_be_saved(web, cup, open_settings):
    form = open_settings()
    cup.edit(title="Theirs", ends_at="2999-01-01T00:00:00Z")
    page = form.send(web, step="preview", title="Mine", zone="Asia/Tokyo")
    assert alert(page)[1].startswith("Someone else also changed Title after")
    again = form_of(page, EDIT)
    assert [again.values[name] for name in ("title", "ends_at")] == ["Mine", "2999-01-01T09:00"]
    save(web, again)
    assert [cup.get()[name] for name in ("title", "ends_at")] == ["Mine", "2999-01-01T00:00:00Z"]


def test_apply_is_refused_if_the_preview_has_changed(web, cup, open_settings):
    page = "/contests/test/organise/rejudge"
    cup.judged("ada", 5)
    cup.do("POST", "/rejudge", reason="Why.", contest=cup.get("/spec") | {"provisional_games": 4})
    cup.settle()
    assert "from <strong>12</strong> to <strong>4</strong>" in web.get(page).text
    old = form_of(web.get(page), f"{page}/apply")
    cup.submit("bob", 3)
    cup.settle()
    refusal = old.send(web)
    assert alert(refusal)[1].startswith("New results changed the preview")
    assert form_of(refusal, f"{page}/apply").send(web).status_code == 303
