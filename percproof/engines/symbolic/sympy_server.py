"""The program of sympy's process. Each request goes to a fresh fork, and so finds sympy just as it was imported.

Where there is no fork, the process answers one request and ends.
"""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any, BinaryIO, NoReturn

import sympy
import sympy.physics.units  # `simplify` would import it in each fork
from sympy.core.random import seed
from sympy.integrals.manualintegrate import manualintegrate

from percproof.engines.symbolic.sympy_client import CAN_FORK, MAX_CALLS, READY, Reply, Term
from percproof.goals import PROVER_BACKSTOP_SECONDS

BACKSTOP_BYTES = 2**30
_FIRST_DUMMY = 10**7  # sympy draws one below this


def _antiderivative(integrand: sympy.Expr, x: sympy.Symbol) -> sympy.Expr:
    integrand = integrand.replace(sympy.Abs, lambda inside: inside)
    if integrand.free_symbols == {x}:  # the rules of `manualintegrate` take far longer to come to these two ways
        if integrand.is_rational_function(x):
            integrand = sympy.apart(integrand, x)
        elif not (in_y := integrand.subs(sympy.exp(x), y := sympy.Dummy())).has(x) and in_y.is_rational_function(y):
            return sympy.integrate(integrand, x)
    answer = manualintegrate(integrand, x)
    return sympy.integrate(integrand, x) if answer.has(sympy.Integral) else answer


_FUNCTIONS = ("Add", "Mul", "Pow", "Abs", "exp", "log", "sin", "cos", "gamma", "binomial", "erf", "atan", "asin")
_OPERATIONS: dict[str, Callable[..., sympy.Expr]] = {
    **{name: getattr(sympy, name) for name in _FUNCTIONS},
    "antiderivative": _antiderivative,
    "at infinity": lambda body, x: sympy.limit(body, x, sympy.oo),
    "at zero": lambda body, x: sympy.limit(body, x, 0, "+"),
    "series": lambda body, k, start: sympy.summation(body, (k, start, sympy.oo)),
}


def _evaluated(term: Term) -> sympy.Expr:
    if term.kind == "Rational":
        return sympy.Rational(*term.data)
    if term.kind == "Symbol":
        return sympy.Symbol(term.data[0], **dict.fromkeys(map(str, term.data[1:]), True))
    return _OPERATIONS[term.kind](*map(_evaluated, term.args))


def _written(value: sympy.Basic) -> Term:
    if isinstance(value, sympy.Rational):
        return Term("Rational", data=(int(value.p), int(value.q)))
    if isinstance(value, sympy.sinh | sympy.cosh | sympy.tanh):
        return _written(value.rewrite(sympy.exp))
    kind = value.rel_op if isinstance(value, sympy.Rel) else type(value).__name__
    return Term(kind, tuple(map(_written, value.args)), (value.name,) if kind == "Symbol" else ())


def _answer(requests: BinaryIO, replies: BinaryIO) -> NoReturn:
    calls, importing = 0, 0

    def finish(answer: Term | None) -> NoReturn:
        replies.write(pickle.dumps(Reply(answer, calls)))
        replies.flush()
        os._exit(0)  # sympy might catch an exception

    def count(frame: FrameType, event: str, _: object) -> Any:
        nonlocal calls, importing
        if frame.f_code.co_name == "_find_and_load":  # what an import costs depends on the files on disk
            importing += {"call": 1, "return": -1}.get(event, 0)
            return count
        calls += not importing
        return finish(None) if calls > MAX_CALLS else None

    request, answer = pickle.load(requests), None
    with suppress(Exception):  # any failure of sympy's is no answer
        if request.kind == "series":  # its table of formulas would take most of the calls
            sympy.hyperexpand(sympy.hyper((), (), sympy.Dummy()))
        sys.settrace(count)
        answer = _written(_evaluated(request))
    sys.settrace(None)
    finish(answer)


def _confine() -> None:
    """One call into C may run for ever or fill the memory, and the watch on a worker does not see this process."""
    if sys.platform != "win32":
        import resource

        limits = {
            resource.RLIMIT_CORE: (0, 0),
            # The first of the two sends SIGXCPU, by which this backstop is told from being killed.
            resource.RLIMIT_CPU: (PROVER_BACKSTOP_SECONDS, PROVER_BACKSTOP_SECONDS + 1),
            resource.RLIMIT_DATA: (BACKSTOP_BYTES, BACKSTOP_BYTES),
        }
        for kind, limit in limits.items():
            with suppress(ValueError, OSError):  # there is a lower one already
                resource.setrlimit(kind, limit)


def main() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    sys.setrecursionlimit(5000)
    gc.disable()  # a fork is short-lived, and a collection would copy all of its pages
    seed(0)
    sympy.Dummy._base_dummy_index = _FIRST_DUMMY
    replies.write(b"\n" + READY)
    replies.flush()
    while CAN_FORK and (child := os.fork()):
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == -signal.SIGXCPU:
            replies.write(pickle.dumps(Reply(None, MAX_CALLS)))
            replies.flush()
        elif status:  # the input has ended, or the fork was killed
            os._exit(0)
    _confine()
    try:
        _answer(requests, replies)
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
