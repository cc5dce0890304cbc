"""`inspect` can fail."""

import pytest

from tests.support.browsing import inspect


def test_a_serious_finding_of_axe_is_reported(stage):
    page = stage.visit("/login")
    page.evaluate("document.querySelector('h1').style.color = '#ddd'")
    with pytest.raises(AssertionError, match="color-contrast"):
        inspect(page)
