"""What a bot prints."""

HEAD_BYTES = 12 * 1024
TAIL_BYTES = 4 * 1024


class Log:
    """Keeps the start, and also the end, where a traceback would be."""

    def __init__(self) -> None:
        self.size = 0
        self._head = b""
        self._tail = b""
        self._marks: list[int] = []

    def add(self, data: bytes) -> None:
        room = max(0, HEAD_BYTES - self.size)
        self.size += len(data)
        if room:
            self._head += data[:room]
        self._tail = (self._tail + data[room:][-TAIL_BYTES:])[-TAIL_BYTES:]

    def mark(self) -> None:
        """Notes that a move was made. Those made while the log is empty need not be noted."""
        self._marks.append(self.size)

    def marks(self, moves: int) -> tuple[int, ...]:
        """Where in `text` each move was made. One in the part that was left out comes just before the tail."""
        if not self.size:
            return ()
        kept = self._kept()
        places = {
            mark: len(
                as_text(kept[: mark if mark <= HEAD_BYTES else len(kept) - min(self.size - mark, len(self._tail))])
            )
            for mark in set(self._marks)
        }
        return (0,) * (moves - len(self._marks)) + tuple(places[mark] for mark in self._marks)

    def _kept(self) -> bytes:
        cut = self.size - len(self._head) - len(self._tail)
        gap = f"\n[{cut:,} bytes of log were left out]\n".encode() if cut else b""
        return self._head + gap + self._tail

    def text(self) -> str:
        return as_text(self._kept())

    def take(self) -> str:
        """The text so far. The log starts again."""
        if not self.size:
            return ""
        text = self.text()
        self.size, self._head, self._tail, self._marks = 0, b"", b"", []
        return text


def as_text(data: bytes) -> str:
    """A bot's bytes as text that any database and any JSON reader takes."""
    return data.decode(errors="replace").replace("\0", "\ufffd")
