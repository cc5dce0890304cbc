"""What must not come out, and exactly who sees it in each scene. It is the table in docs/organisers/contests.md."""

from base64 import b64encode
from dataclasses import dataclass

from judge.games import PRACTICE_KEY, CaseSet, make_cases
from tests.support.bots import GAME
from tests.system.secrecy.roles import ANYONE, INVITED, MANAGERS, NO_ONE, STAFF, TEAM
from tests.system.secrecy.story import ATTACHMENT, PUPILS, SPEC, ZIPPED


@dataclass(frozen=True)
class Scene:
    """What the test knows to be so. None of it is asked of the code that decides who sees what."""

    state: str
    played: bool = False
    """Whether the final set has been."""
    open_sources: bool = True
    invitation: bool = False
    past_key: bytes | None = None
    """Of the round that has ended, if one has."""
    next_key: bytes | None = None
    late_work: bool = False
    """Whether someone can still submit, though the state is `final`."""
    board: str = "public"

    @property
    def is_open(self):
        """Whether the key is."""
        return self.state == "final" and not self.late_work

    @property
    def readers(self):
        """Those who see whose the rows of the board are."""
        return {"public": self.viewers, "members": INVITED, "own_row": STAFF}[self.board]

    @property
    def viewers(self):
        return INVITED if self.invitation else ANYONE


def canaries(story, scene):
    """{name: (its texts, the roles that see it)}."""
    contest, final = story.contest(), scene.state == "final"
    after_start = STAFF if scene.state == "upcoming" else scene.viewers
    key = contest.key
    found = {
        "key": (_spellings(key), scene.viewers if scene.is_open else NO_ONE),
        "title": ([SPEC["title"]], scene.viewers),
        "statement": ([SPEC["statement"]], after_start),
        "starter": (["The canary starter"], after_start),
        "reason for a mark": (["A private reason"], STAFF),
        "attachment": ([ATTACHMENT[1]], after_start),
        "team code": ([story.team_code], TEAM),
        "question": (["A private question"], STAFF | {"owner"}),
        "answer": (["A private answer"], STAFF | {"owner"}),
        "credentials": (["$argon2id$", *story.tokens.values(), *story.cookies.values()], NO_ONE),
        "final results": (
            ['"set": "final"'],
            scene.viewers if final else STAFF,
        ),
        "final totals": (
            ['"final": {"games": 2, "solved"'],
            INVITED if final else STAFF if scene.played else NO_ONE,
        ),
    }
    if scene.next_key:
        found |= _of_next_round(story, scene)
    if scene.board != "public":
        found["team's name"] = ["Larks"], scene.readers | TEAM
    if scene.invitation:
        found["invitation"] = [contest.invitation], MANAGERS
    for role in PUPILS:
        found[f"{role}'s username"] = [f"login.{role}"], STAFF | {role}
        found[f"{role}'s roster name"] = [f"Roster {role}"], STAFF | {role}  # In the download of their own data.
        found[f"{role}'s roster id"] = [f"number-{role}"], STAFF | {role}
        found[f"{role}'s section"] = [f"Section of {role}"], STAFF | {role}
        found[f"{role}'s e-mail address"] = [f"{role}@school.example"], STAFF | {role}
    if contest.rules.words:  # Then every secret is on a list that is public from the start.
        return found | {"list": (contest.rules.words, after_start)}
    cases = {
        name: list(make_cases(GAME, contest.rules, PRACTICE_KEY if name == "practice" else key, name, range(2)))
        for name in CaseSet
    }
    for name, dealt in cases.items():
        audience = after_start if name == "practice" else scene.viewers if scene.is_open else STAFF
        audience = audience if name != "final" or scene.played else NO_ONE
        found[f"{name} secrets"] = [case.secret for case in dealt], audience
        others = [word for case in dealt for word in case.lists.words if word != case.secret]
        found[f"{name} lists and moves"] = others, audience
    if scene.past_key:
        found |= _of_past_round(story, scene)
    for bot in story.submissions.keys() - {"baseline"}:
        found |= _of_bot(bot, scene, cases)
    return found


def _spellings(key):
    return [key.hex(), b64encode(key), key, repr(key)[2:], str(list(key))]


def _provisional(story, key):
    return list(make_cases(GAME, story.contest().rules, key, CaseSet.PROVISIONAL, range(2)))


def _of_next_round(story, scene):
    words = [word for case in _provisional(story, scene.next_key) for word in case.lists.words]
    totals = f'"round": {story.contest().round + 1}'
    return {"next key": (_spellings(scene.next_key), NO_ONE), "next round": ([*words, totals], NO_ONE)}


def _of_past_round(story, scene):
    dealt = _provisional(story, scene.past_key)
    found = {
        "past key": ([scene.past_key.hex()], scene.viewers),
        "past secrets": ([case.secret for case in dealt], scene.viewers),
    }
    for bot, owners in (("early", TEAM), ("rival", {"rival"})):
        marks = [f"{verb} by {bot} {case.lists.words[0]}" for case in dealt for verb in ("printed", "raised")]
        found[f"what {bot} said in the past round"] = marks, STAFF | owners
    return found


def _of_bot(bot, scene, cases):
    final, counts = scene.is_open, bot in ("late", "rival", "reference")
    inside = STAFF | {"rival": {"rival"}, "reference": NO_ONE}.get(bot, TEAM)
    readers = scene.readers if final and counts and scene.open_sources and bot != "reference" else inside
    found = {f"{bot}'s source": ([f"source of {bot}"], readers), f"{bot}'s file name": ([f"file-of-{bot}"], readers)}
    if bot in ZIPPED:
        found |= {
            f"{bot}'s {kind}": ([mark + bot], readers) for kind, mark in (("data", "data of "), ("path", "path-of-"))
        }
    for name, dealt in cases.items():
        played = {
            "practice": bot != "waiting",
            "provisional": bot not in ("waiting", "rejected"),
            "final": counts and scene.played,
        }[name]
        audience = NO_ONE if not played else inside if final or name == "practice" else STAFF
        for verb in ("printed", "raised"):
            marks = [f"{verb} by {bot} {case.lists.words[0]}" for case in dealt]
            found[f"what {bot} {verb} in {name}"] = marks, audience
    return found
