"""Uploading a roster. Its passwords are told once, so there is a place for them before the site is asked."""

from pathlib import Path

from judge.cli.calling import Call
from judge.cli.files import new_file, read_upload
from judge.cli.layout import count, say
from judge.cli.organiser_views import show_passwords
from judge.cli.output import errors, plain
from judge.contests.spreadsheets import as_csv
from judge.errors import BadInput, JudgeFailure

COLUMNS = ("roster_name", "roster_id", "username", "display_name", "team", "password")


def import_roster(call: Call, contest: str, path: Path, output: Path | None) -> None:
    organiser, data = call.client.organise(contest), read_upload(path)
    output, people = output or Path(f"{contest}-passwords.csv"), None
    try:
        with new_file(output, private=True) as file:
            people = organiser.import_roster(path.name, data).members
            file.write(as_csv(COLUMNS, ([getattr(person, column) for column in COLUMNS] for person in people)))
    except JudgeFailure as error:
        advice = f"If `tenguess contest entrants {contest}` lists the class, use `tenguess user reset-password`."
        raise JudgeFailure(error.code, f"{error.message} The accounts may have been made. {advice}") from error
    except BadInput as error:
        if people is None:
            raise
        errors.print(plain(f"{error.message} The accounts were made. Keep this output.", "red"), soft_wrap=True)
        call.tell({"members": people, "file": None}, lambda: show_passwords(people))
        return
    made = sum(person.password is not None for person in people)
    if not made:
        output.unlink()
    kept = f"The passwords are in {output}, and cannot be shown again." if made else "No password changed."
    line = f"Imported {count(len(people), 'row')}, with {count(made, 'new account')}. {kept}"
    call.tell({"members": people, "file": str(output) if made else None}, lambda: say(line))
