"""The one repair to C: in the args style, a seed from the clock gives way to the move's."""

from submissions.languages import Repaired, get_language
from submissions.languages.cpp.repairs.clocks import CLOCK_NOTE, replace_clock_seeds
from submissions.languages.cpp.repairs.directives import preprocess


def repair(text: str, style: str) -> Repaired:
    if style != "args":
        return Repaired(text)
    file = preprocess(text, get_language("c").syntax, drops_headers=False)
    # start_up.c defines tenguess_seed. The seed's own expression stays, since a golfer may assign inside it.
    replaced = replace_clock_seeds(file, set(), around=("((", "),tenguess_seed())"))
    return Repaired(file.code.text(), (CLOCK_NOTE,) if replaced else ())
