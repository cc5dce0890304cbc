"""Prints what a choice of languages needs, for deploy/start: `packages.py apt|conda CHOICE`.

It needs only the standard library.
"""

import shutil
import sys
from collections.abc import Iterator, Sequence

from submissions.errors import IntakeError
from submissions.languages import Language, all_languages, get_language
from submissions.languages.toolchain import conda_prefix, find_toolchain, how_to_install


def choose(choice: str) -> Sequence[Language]:
    if choice == "all":
        return all_languages()
    if choice == "default":
        return [language for language in all_languages() if "function" in language.styles or language.conda_package]
    if choice == "function":
        return [language for language in all_languages() if "function" in language.styles]
    # The baselines are written in Python, so it is always wanted.
    return [get_language(name) for name in dict.fromkeys(("python", *choice.split(",")))]


def from_apt(language: Language) -> Iterator[str]:
    """The first package brings the tool, and is left out if another package has brought it already."""
    installed = shutil.which(language.tool, path="/usr/bin")
    for package in language.packages[1:] if installed else language.packages:
        yield f"{package} is for bots written in {language.name}"


def from_conda(language: Language) -> Iterator[str]:
    """Tab-separated: the package, the language's name, the folder to install in, and the command to do it by hand."""
    if language.conda_package and not find_toolchain(language):
        yield "\t".join((language.conda_package, language.name, str(conda_prefix(language)), how_to_install(language)))


if __name__ == "__main__":
    needed = {"apt": from_apt, "conda": from_conda}[sys.argv[1]]
    try:
        print("\n".join(line for language in choose(sys.argv[2]) for line in needed(language)))
    except IntakeError as error:
        sys.exit(f"Error: --languages takes default, function, all, or a list of languages. {error}")
