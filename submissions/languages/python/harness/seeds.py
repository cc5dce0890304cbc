"""Makes the usual sources of randomness depend on the case's seed alone. Runs inside the sandbox."""

from __future__ import annotations

import gc
import random
import sys
import time
from weakref import WeakKeyDictionary

TYPE_CHECKING = False  # Importing typing would slow the start of every stdio bot.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_CLOCK_UNITS = (1, 10**3, 10**6, 10**9)


def _fork_by_default(context: Any) -> None:
    """On macOS, and from Python 3.14, a pool's processes would start afresh: unseeded, and without the bot."""
    context._default_context._default_context = context._concrete_contexts["fork"]


class Seeds:
    """Each generator that has no stated seed gets a number, and its stream depends on that and on the case's seed."""

    def __init__(self) -> None:
        self._seed = self._made = self._made_at_load = 0
        self._started = time.time()
        self._loading = True
        self._unseeded: WeakKeyDictionary[random.Random, int] = WeakKeyDictionary()
        self._stated: dict[str, Any] = {}
        """By module, the state after loading of a shared generator that was given a constant seed while loading."""
        self._numpy: Any = None
        self._numpy_unseeded: list[tuple[Any, int]] = []
        self._device: random.Random | None = None
        self._patch_random()
        sys.meta_path.insert(0, self)
        self.start(0)

    def start(self, seed: int) -> None:
        self._seed, self._made, self._device = seed, self._made_at_load, None
        if "random" in self._stated:
            random.setstate(self._stated["random"])
        else:
            self._reseed(random._inst, seed)
        if "numpy" in self._stated:
            self._numpy.set_state(self._stated["numpy"])
        elif self._numpy:
            self._reseed_numpy(seed)
        if self._unseeded:
            for generator, number in self._unseeded.items():
                self._reseed(generator, number << 32 | seed)
        for bits, number in self._numpy_unseeded:
            bits.state = type(bits)(number << 32 | seed).state

    def loading(self) -> None:
        """Forgets any earlier load."""
        self._loading, self._made_at_load = True, 0
        self._unseeded.clear()
        self._stated.clear()
        self._numpy_unseeded.clear()
        self.start(0)

    def loaded(self) -> None:
        self._loading, self._made_at_load = False, self._made
        if "random" in self._stated:
            self._stated["random"] = random.getstate()
        if "numpy" in self._stated:
            self._stated["numpy"] = self._numpy.get_state()
        if self._numpy:
            # numpy's generators take no weak references, and can be made in many ways.
            ours = {number << 32: number for number in range(1, self._made + 1)}
            for bits in gc.get_objects():
                if issubclass(type(bits), self._numpy.BitGenerator):
                    entropy = getattr(bits._seed_seq, "entropy", None)
                    if isinstance(entropy, int) and entropy in ours and not bits._seed_seq.spawn_key:
                        self._numpy_unseeded.append((bits, ours[entropy]))

    def _fresh(self, _bits: int = 0) -> int:
        self._made += 1
        return self._made << 32 | self._seed

    def _is_stated(self, seed: Any) -> bool:
        """False for no seed, and for the time of day in any of its usual forms."""
        if isinstance(seed, int | float):
            return not any((self._started - 1) * unit <= seed <= (time.time() + 1) * unit for unit in _CLOCK_UNITS)
        return seed is not None and type(seed).__module__ != "datetime"

    def _note(self, module: str, stated: bool) -> None:
        if self._loading and stated:
            self._stated[module] = None
        elif self._loading:
            self._stated.pop(module, None)

    def _patch_random(self) -> None:
        self._reseed = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            stated = self._is_stated(a)
            self._reseed(generator, a if stated else self._fresh(), version)
            if generator is random._inst:
                self._note("random", stated)
            elif stated:
                self._unseeded.pop(generator, None)
            else:
                self._unseeded[generator] = self._made

        def urandom(size: int) -> bytes:
            if self._device is None:
                self._device = random.Random(f"device {self._seed}")
            return self._device.randbytes(size)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = random._inst.seed
        random._urandom = urandom  # type: ignore[attr-defined]  # Where SystemRandom and `secrets` read.

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        """Patches a module as it is imported, so that only the bots that use it pay for importing it."""
        if not (patch := {"numpy.random": self._patch_numpy, "multiprocessing.context": _fork_by_default}.get(name)):
            return None
        from importlib.machinery import PathFinder

        spec: Any = PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def execute_and_patch(module: Any) -> None:
            execute(module)
            patch(module)

        spec.loader.exec_module = execute_and_patch
        return spec  # type: ignore[no-any-return]

    def _patch_numpy(self, module: Any) -> None:
        self._numpy, self._reseed_numpy, make = module, module.seed, module.default_rng

        def seed(seed: Any = None) -> None:
            stated = self._is_stated(seed)
            self._reseed_numpy(seed if stated else divmod(self._fresh(), 2**32))
            self._note("numpy", stated)

        module.bit_generator.randbits = self._fresh  # Where a generator without a seed gets its entropy.
        module.seed = seed
        module.default_rng = lambda seed=None: make(seed if self._is_stated(seed) else None)
        self._reseed_numpy(self._seed)
