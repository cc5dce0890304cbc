"""Real services and servers for tests, and the fixtures that hand them out."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
INPUTS = ROOT / "tests/inputs"
