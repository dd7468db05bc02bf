"""Stand-ins for the reader's dictionaries and sets, which note what a sentence looks up in them and what it changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, MutableMapping, MutableSet
from typing import Any

from msgspec import Struct, field


class Accesses(Struct):
    """Tables are known by their numbers. None stands for an entry that is not there."""

    reads: dict[tuple[int, Any], Any] = field(default_factory=dict)  # each as it was before any change
    writes: list[tuple[int, Any, Any]] = field(default_factory=list)
    listed: dict[int, tuple[Any, ...]] = field(default_factory=dict)  # the keys of each table that it went through


class Log(Struct):
    current: Accesses = field(default_factory=Accesses)


class Table(MutableMapping[Any, Any]):
    """Its values must not be changed in place."""

    def __init__(self, entries: dict[Any, Any], number: int, log: Log) -> None:
        self.entries, self._number, self._log = entries, number, log

    def get(self, key: Any, default: Any = None) -> Any:
        value = self.entries.get(key)
        self._log.current.reads.setdefault((self._number, key), value)
        return default if value is None else value

    def __contains__(self, key: object) -> bool:
        return self.get(key) is not None

    def __getitem__(self, key: Any) -> Any:
        self.get(key)
        return self.entries[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        if value is None or isinstance(value, list | dict | set):
            raise TypeError("an entry must be immutable, and not None")
        self.get(key)
        self.entries[key] = value
        self._log.current.writes.append((self._number, key, value))

    def __delitem__(self, key: Any) -> None:
        self.get(key)
        del self.entries[key]
        self._log.current.writes.append((self._number, key, None))

    def __ior__(self, other: dict[Any, Any]) -> Table:
        self.update(other)
        return self

    def __iter__(self) -> Iterator[Any]:
        self._log.current.listed.setdefault(self._number, tuple(self.entries))
        return iter(self.entries)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Members(MutableSet[Any]):
    def __init__(self, table: Table) -> None:
        self._table = table

    @classmethod
    def _from_iterable(cls, members: Iterable[Any]) -> frozenset[Any]:
        return frozenset(members)

    def __contains__(self, member: object) -> bool:
        return member in self._table

    def add(self, value: Any) -> None:
        self._table[value] = True

    def discard(self, value: Any) -> None:
        self._table.pop(value, None)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)
