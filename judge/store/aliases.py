"""Generated display names, such as `Amber Otter 42`, for accounts whose real names must stay private."""

import re
import secrets
from collections.abc import Callable
from difflib import SequenceMatcher

from anyascii import anyascii

_ADJECTIVES = """Agile Amber Arctic Azure Bold Brave Bright Calm Cobalt Copper Coral Cosmic Crimson Curious Daring Eager
Emerald Friendly Gentle Golden Happy Indigo Jade Jolly Keen Lively Lucky Lunar Merry Mighty Misty Nimble Noble Patient
Quick Scarlet Silver Solar Steady Sunny Swift Teal Velvet Violet Witty"""
_ANIMALS = """Alpaca Antelope Badger Bison Cheetah Condor Crane Dolphin Eagle Falcon Finch Fox Gazelle Gecko Hare Hawk
Hedgehog Heron Ibex Jaguar Kestrel Koala Lark Leopard Lynx Marten Meerkat Narwhal Ocelot Orca Osprey Otter Owl Panda
Pelican Penguin Puffin Puma Raven Seal Sparrow Swan Tiger Toucan Wren"""


def new_alias(is_taken: Callable[[str], bool]) -> str:
    """The number gains a digit with each try, so there is always a free one."""
    alias, number = "", secrets.randbelow(9) + 1
    while not alias or is_taken(alias):
        number = number * 10 + secrets.randbelow(10)
        alias = f"{secrets.choice(_ADJECTIVES.split())} {secrets.choice(_ANIMALS.split())} {number}"
    return alias


def reveals(shown: str, real: str) -> bool:
    """Whether a display name is the real one: in any order, with or without accents or a middle name, or mistyped."""
    one, other = (sorted(re.findall("[a-z0-9]+", anyascii(name).lower())) for name in (shown, real))
    alike = SequenceMatcher(None, " ".join(one), " ".join(other)).ratio() >= 0.8
    return bool(other) and (alike or len(set(one) & set(other)) > 1)
