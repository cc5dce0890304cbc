import csv
import io
import random

import pytest

from judge.contests.spreadsheets import as_csv, original_text


def cells(data, separator=","):
    return [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"), ""), delimiter=separator) for cell in row]


def test_each_kind_of_cell():
    written = as_csv(["=a", "b"], [[-1, -2.5], [None, True], [False, "Zoë, A-B"], ["-1", float("-inf")]])
    assert written == "\ufeff'=a,b\r\n-1,-2.5\r\n,yes\r\nno,\"Zoë, A-B\"\r\n'-1,'-inf\r\n".encode()


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", "\ta", "\ra", "  =1", "\xa0=1", "＝1", "＋1", "－1", "＠a"])
def test_a_formula_is_neutralised(text):
    assert cells(as_csv(["h"], [[text]])) == ["h", "'" + text]


def test_no_separator_finds_a_formula_and_the_text_reads_back():
    draw = random.Random(1)
    for _ in range(1000):
        text = "".join(draw.choices("=-a ;,\t\r\n'\"", k=draw.randint(1, 8)))
        written = as_csv(["h", "i"], [["x", text]])
        assert original_text(cells(written)[-1]) == text
        for separator in ",;\t":
            assert not any(cell.lstrip().startswith(("=", "-")) for cell in cells(written, separator)), text
