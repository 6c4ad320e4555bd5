"""The results that were made last, within a budget of memory. A worker holds nothing else."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

Made = TypeVar("Made")
BUDGET = 256 * 2**20


class Cache:
    def __init__(self) -> None:
        self._kept: LRUCache[Hashable, tuple[Any, int]] = LRUCache(BUDGET, getsizeof=lambda entry: entry[1])
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], Made], size: Callable[[Made], int] = lambda _: 0) -> Made:
        """`size` guesses the bytes that a result holds. However large they are, two results fit."""
        with self._lock:
            entry = self._kept.get(key)
        if entry is None:
            made = make()
            entry = made, min(size(made) + 2**18, BUDGET * 2 // 5)
            with self._lock:
                self._kept[key] = entry
        return entry[0]
