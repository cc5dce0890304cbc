import time

PATIENCE = 120
"""Only there to end a test that would hang. No test depends on how long anything takes."""
LONGEST_PAUSE = 0.3
"""Looking is work too, and takes the cores from what is waited for."""


def wait_for(condition, explain=lambda: "", patience=PATIENCE, progress=lambda: 0):
    """The first true value of `condition()`. It waits on for as long as `progress()` changes within `patience`."""
    deadline, reached = time.monotonic() + patience, progress()
    pause = 0.02
    while not (value := condition()):
        if time.monotonic() >= deadline and reached != (reached := progress()):
            deadline = time.monotonic() + patience
        assert time.monotonic() < deadline, f"Gave up waiting.\n{explain()}"
        time.sleep(pause)
        pause = min(1.3 * pause, LONGEST_PAUSE)
    return value
