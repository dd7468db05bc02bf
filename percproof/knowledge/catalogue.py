"""The list of roles. Each takes a line in its context, and returns what the line then claims, or None."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from percproof.knowledge.backward import as_backward_step
from percproof.knowledge.densities import as_density
from percproof.knowledge.differential import as_function_that_solves
from percproof.knowledge.eigenpairs import as_eigenpair
from percproof.knowledge.expansions import as_expansion
from percproof.knowledge.iterations import as_iteration
from percproof.knowledge.laws import as_law
from percproof.knowledge.naming import as_standard
from percproof.knowledge.optima import as_first_order_condition, as_optimum
from percproof.knowledge.posteriors import as_posterior
from percproof.knowledge.proportions import as_proportion
from percproof.knowledge.recurrences import as_consequence_of_recurrence, as_fixed_point
from percproof.knowledge.roles import Context, RoleClaim
from percproof.knowledge.solutions import as_solution, as_solved_inequality
from percproof.knowledge.worded import as_claim_in_words

ROLES: tuple[Callable[[Context], RoleClaim | None], ...] = (
    as_standard,
    as_density,
    as_posterior,
    as_law,
    as_backward_step,
    as_expansion,
    as_proportion,
    as_claim_in_words,
    as_eigenpair,
    as_iteration,
    as_function_that_solves,
    as_fixed_point,
    as_consequence_of_recurrence,
    as_optimum,
    as_first_order_condition,
    as_solution,
    as_solved_inequality,
)


def role_of(context: Context) -> RoleClaim | None:
    """The first role that the line surely has, or else the first that it may have."""
    possible = None
    for found in filter(None, (find(context) for find in ROLES)):
        role = replace(found, held=found.held | context.data) if found.problem else found
        if role.is_definition or (role.is_certain and _is_understood(context, role)):
            return role
        possible = possible or replace(role, is_certain=False)
    return possible


def _is_understood(context: Context, role: RoleClaim) -> bool:
    """A line since the problem that could not be read may have set another."""
    since = [line for problem in role.problem for line in context.since(problem)]
    # In k(T - A), the k is a factor if the answer has it as a number.
    tree = context.line.tree
    numbers = tuple(f"${name}$ before" for name in tree.free - {use.args[0].name for use in tree.find("call")})
    guesses = [guess for line in role.problem for guess in line.guesses if not guess.startswith(numbers)]
    is_read = not guesses and all(line.sign != "unread" for line in since)
    return is_read and "tentative" not in context.line.said
