"""Labels for a contest's fields, shown in place of the names that the API and contest files use."""

LABELS = {
    "title": "Title",
    "slug": "Address",
    "game": "Game",
    "statement": "Statement",
    "starts_at": "Start",
    "ends_at": "Deadline",
    "freeze_at": "Freeze",
    "late_until": "Late work until",
    "late_penalty_per_day": "Penalty a day",
    "board": "Who sees the leaderboard",
    "round_hours": "Length of a round",
    "access": "Who may enter",
    "team_size": "Team size",
    "open_sources": "Open sources",
    "languages": "Languages",
    "max_bytes": "Largest source",
    "practice_games": "Practice cases",
    "provisional_games": "Leaderboard cases",
    "final_games": "Final cases",
    "every_secret": "Play every secret",
    "isolated": "Restart for each case",
    "scoring": "Scores",
    "tie_break": "Ties",
    "settings.hard": "Hard mode",
    "settings.master": "Master",
    "words": "Word list",
    "guesses": "Further legal guesses",
    "limits.average_seconds": "Average time a case",
    "limits.case_seconds": "Longest case",
    "limits.load_seconds": "Time to load",
    "limits.compile_seconds": "Time to compile",
    "limits.memory_mib": "Memory",
    "quotas": "Quotas",
    "quotas.per_day": "Submissions a day",
    "quotas.gap_seconds": "Pause between two",
    "quotas.gap_after": "Pause begins after",
    "quotas.pending": "Waiting at once",
    "quotas.upload_mib": "Largest zip",
    "quotas.unpacked_mib": "Largest entry, unpacked",
    "quotas.files": "Files in an entry",
}


def label_of(field: str) -> str:
    return (
        LABELS.get(field)
        or LABELS.get(field.partition(".")[0])
        or field.rpartition(".")[2].replace("_", " ").capitalize()
    )
