"""Every rule, with the more telling ones first."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from percproof.slips import binders, coefficients, indices, marks, patterns, repeats, strays
from percproof.slips.lines import Line
from percproof.slips.slip import Slip

_LARGEST = 2000  # nodes; some rules compare each part of a clause with every other

RULES: tuple[Callable[[Line], Iterator[Slip]], ...] = (
    marks.lone_bracket,
    marks.half_a_derivative,
    binders.clashing_limits,
    binders.unused_index,
    binders.limit_for_index,
    binders.index_left_off,
    binders.wrong_variable,
    binders.wrong_count,
    indices.one_sided_index,
    indices.lost_index,
    indices.index_for_limit,
    indices.outside_its_sum,
    indices.stray_in_sum,
    indices.foreign_index,
    indices.wrong_range,
    indices.own_index,
    indices.unused_parameter,
    patterns.broken_dots,
    patterns.two_ends,
    patterns.odd_term,
    patterns.odd_row,
    patterns.misplaced_entry,
    repeats.minus_itself,
    repeats.repeated_term,
    repeats.repeated_head,
    repeats.repeated_row,
    repeats.repeated_side,
    repeats.doubled_minus,
    marks.upturned_binomial,
    coefficients.changed_coefficient,
    coefficients.changed_sign,
    strays.stray_letter,
    strays.misquoted,
    strays.lowered_power,
    strays.bare_member,
)


def slips_in(line: Line) -> list[Slip]:
    is_symbol = not line.signs and line.sides[0].op in ("letter", "num")
    return [] if is_symbol or len(line.nodes) > _LARGEST else [slip for rule in RULES for slip in rule(line)]
