"""How long the fuzzers run. FUZZ=N in the environment makes it N times as long, with a new seed each time."""

import os

from hypothesis import HealthCheck, Phase, settings

FACTOR = int(os.environ.get("FUZZ", "1"))
LONG = FACTOR > 1
HANG_SECONDS = 20


def effort(examples, shrink=True):
    return settings(
        max_examples=examples * FACTOR,
        derandomize=not LONG,
        deadline=HANG_SECONDS * 1000 if LONG else None,
        phases=[Phase.explicit, Phase.generate, *[Phase.shrink] * shrink],
        suppress_health_check=list(HealthCheck),
        print_blob=True,
    )
