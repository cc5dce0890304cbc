"""Which student each row of a gradebook is. A row that could be someone else matches no one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from judge.contests.participants.roster.matching import id_key
from judge.store.models import name_key


@dataclass(frozen=True)
class Student:
    """What is not known is ""."""

    roster_id: str
    username: str
    email: str
    name: str
    mark: float | None


@dataclass(frozen=True)
class Person:
    """One row of the gradebook."""

    line: int
    name: str
    roster_id: str
    internal_id: str
    """Canvas's own `ID`. A roster may hold it or a student number, so a different one proves nothing."""
    login: str
    email: str


def match_people(people: Sequence[Person], students: Sequence[Student]) -> tuple[dict[int, int], dict[int, str]]:
    """By row number: the index of each matched student, and why a row that resembles one was not matched."""
    by_id = _index(id_key(each.roster_id) for each in students)
    by_email = _index(name_key(each.email) for each in students)
    by_login = _index(name_key(each.username) for each in students)
    by_name = _index(_name_key(each.name) for each in students)
    names_in_file = Counter(_name_key(each.name) for each in people)
    matches, doubts = {}, {}
    for person in people:
        ids = by_id[id_key(person.roster_id)] or by_id[id_key(person.internal_id)]
        emails = by_email[name_key(person.email)] | by_email[name_key(person.login)]
        namesakes = by_name[_name_key(person.name)]
        if hits := [each for each in (ids, emails, by_login[name_key(person.login)]) if each]:
            found = set.intersection(*hits)
            found = found & namesakes or found  # Siblings can share an e-mail address.
            if len(found) != 1:
                doubts[person.line] = "its id, login and e-mail address do not point to one student"
            elif len(hits) == 1 and not emails and _has_other_name(person, student := students[min(found)]):
                doubts[person.line] = f"its id or login is that of {student.name[:60]!r}"
            else:
                matches[person.line] = min(found)
        elif len(namesakes) > 1 or (namesakes and names_in_file[_name_key(person.name)] > 1):
            doubts[person.line] = "several people have that name, and no id, login or e-mail address tells which"
        elif namesakes and _has_other_identifier(person, students[min(namesakes)]):
            doubts[person.line] = "the student of that name has another id or e-mail address"
        elif namesakes:
            matches[person.line] = min(namesakes)
    claims = Counter(matches.values())
    doubts |= {line: "another row is the same student" for line, index in matches.items() if claims[index] > 1}
    return {line: index for line, index in matches.items() if line not in doubts}, doubts


def _index(keys: Iterable[str]) -> defaultdict[str, set[int]]:
    index: defaultdict[str, set[int]] = defaultdict(set)
    for number, key in enumerate(keys):
        if key:
            index[key].add(number)
    return index


def _name_key(name: str) -> str:
    """In any order, since Canvas puts the last name first."""
    return " ".join(sorted(re.findall(r"\w+", name_key(name))))


def _has_other_name(person: Person, student: Student) -> bool:
    ours, theirs = (set(_name_key(name).split()) for name in (student.name, person.name))
    is_joined = sorted("".join(ours)) == sorted("".join(theirs))  # As Chinese names are written.
    return bool(ours and theirs) and student.name != student.username and not (ours & theirs or is_joined)


def _has_other_identifier(person: Person, student: Student) -> bool:
    """For a row that none of its identifiers has matched."""
    return bool((person.roster_id and student.roster_id) or (person.email and student.email))
