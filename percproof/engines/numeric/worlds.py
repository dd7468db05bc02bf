"""A subject's model, as the engine sees it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random

from msgspec import Struct

from percproof.engines.numeric.case import World


class Worlds(Struct, frozen=True):
    """Each world maps the names of symbols, such as "x_{#}^{#}", to values as `subjects.parts.Model` describes them.
    Worlds are costly and shared by many goals, so they are remembered."""

    draw: Callable[[Random], World] | None = None
    grow: Callable[[Random], Sequence[World]] | None = None


@lru_cache(maxsize=4_096)
def world(worlds: Worlds, seed: int, number: int) -> World:
    return worlds.draw(Random(f"world {seed} {number}")) if worlds.draw else {}


@lru_cache(maxsize=512)
def family(worlds: Worlds, seed: int, number: int) -> Sequence[World]:
    return list(worlds.grow(Random(f"family {seed} {number}"))) if worlds.grow else []
