"""The headings by which a roster's columns are known."""

import re
from collections.abc import Sequence

from anyascii import anyascii

# Where a file has two headings for one field, as gradebooks do, the earlier one here is used.
_HEADINGS = {
    "name": "roster name, full name, student name, pupil name, name, names, student, students, pupil, pupils, "
    "participant, nom complet, nombre completo, nom, nombre, nome, naam",
    "first": "first name, given name, forename, first, first names, given names, vorname, prénom, voornaam, "
    "student first name, pupil first name, student forename, pupil forename",
    "last": "last name, surname, family name, last, nachname, familienname, nom de famille, apellidos, apellido, "
    "apellido(s), cognome, sobrenome, achternaam, student last name, pupil last name, student surname, pupil surname",
    "roster_id": "roster id, student id, student number, student no, sis user id, id number, matrikelnummer, id",
    "username": "username, login, login id, sis login id",
    "display_name": "display name, nickname",
    "team": "team, team name",
    "section": "section, sections, section name",
    "group": "group, group name, groups",
    "email": "email, email address, student email, mail, e-mail-adresse, courriel",
}
_ANY_NAME = re.compile(r"(?:\S+ ){0,2}names?\W?|names? of .*", re.IGNORECASE)


def key_of_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", anyascii(heading[:100]).lower())


_KNOWN = {
    key_of_heading(heading): (field, rank)
    for field, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split(", "))
}


def fields_in(cells: Sequence[str]) -> dict[str, list[tuple[int, int]]]:
    """For each field that the row names, the rank and column of its headings, the best first."""
    found: dict[str, list[tuple[int, int]]] = {}
    filled = [(column, cell) for column, cell in enumerate(cells) if cell]
    for column, cell in filled:
        if known := _KNOWN.get(key_of_heading(cell)):
            found.setdefault(known[0], []).append((known[1], column))
    # Among other columns, such a heading could be a parent's name or a school's.
    if not found and len(filled) == 1 and _ANY_NAME.fullmatch(filled[0][1]):
        return {"name": [(len(_KNOWN), filled[0][0])]}
    return {field: sorted(places) for field, places in found.items()}


def header_score(cells: Sequence[str]) -> tuple[int, int]:
    """How much a row looks like the header. A lone cell such as `Students` may be the title above a better one."""
    found = fields_in(cells)
    is_lone = found and sum(map(bool, cells)) == 1
    return len(found), -1 - min(places[0][0] for places in found.values()) if is_lone else 0
