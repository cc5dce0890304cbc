"""Results that are kept for as long as what they were made from stays the same."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memo(Generic[Key, Value]):
    """One value for each key, with the version that it was made from. The least recently used go first."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: OrderedDict[Key, tuple[object, Value]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, versions: Mapping[Key, object], make: Callable[[list[Key]], Mapping[Key, Value]]) -> dict[Key, Value]:
        """`make` is called once, with the keys that are new or out of date. Others who want them wait for it."""
        with self._lock:
            stale = [key for key, version in versions.items() if key not in self._kept or self._kept[key][0] != version]
            made = make(stale) if stale else {}
            self._kept.update({key: (versions[key], made[key]) for key in stale})
            for key in versions:
                self._kept.move_to_end(key)
            found = {key: self._kept[key][1] for key in versions}
            while len(self._kept) > self._size:
                self._kept.popitem(last=False)
            return found

    def one(self, key: Key, make: Callable[[], Value]) -> Value:
        """For a value that depends on its key alone."""
        return self.get({key: None}, lambda _: {key: make()})[key]

    def items(self) -> list[tuple[Key, Value]]:
        with self._lock:
            return [(key, value) for key, (_, value) in self._kept.items()]
