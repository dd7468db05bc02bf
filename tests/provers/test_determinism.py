"""A proof depends on its goal alone: not on the process, nor on what that process has done before."""

import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from provers.theorems import stated, twin

from percproof.engines.prover import prove
from percproof.engines.symbolic import sympy_client
from percproof.goals import Budget

# sympy builds a table for the first series, and is stopped in the middle of the first integral.
STATEMENTS = {
    "sum(n, x**n/factorial(n), 0, inf) == exp(x)": True,
    "sum(n, x**n/factorial(n), 1, inf) == exp(x)": False,
    "integral(x, tanh(x)*exp(-x**2)/(1 + x**2), 0, 1) == 1": False,
    "integral(x, 1/(x*(x + 1)), 1, 2) == log(4/3)": True,
    "integral(x, 1/(x*(x + 1)), 1, 2) == log(3/4)": False,
    "x**2 + 1 >= 2*x*sin(y)": True,
    "x**2 + 1 >= 3*x*sin(y)": False,
}


def printed(program, *arguments, hash_seed="0"):
    imports = "import sys; from provers.theorems import stated, twin; from percproof.engines.prover import prove\n"
    environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", imports + program, *arguments]
    return subprocess.check_output(command, env=environment, text=True).splitlines()


def test_the_order_of_the_goals_changes_no_proof():
    program = "for text in sys.argv[1:]: print(prove(stated(text), None))"
    forwards = printed(program, *STATEMENTS, hash_seed="1")
    backwards = printed(program, *reversed(STATEMENTS), hash_seed="2")
    assert forwards == backwards[::-1]
    assert [line != "None" for line in forwards] == list(STATEMENTS.values())


def test_sympy_does_the_same_work_each_time(monkeypatch):
    replies = []

    def ask_again(request):
        replies.append(sympy_client.ask.__wrapped__(request))
        return replies[-1]

    monkeypatch.setattr("percproof.engines.symbolic.sympy_bridge.ask", ask_again)
    goal = stated("sum(n, n/2**n, 1, inf) == 2")
    assert prove(goal, Budget()) == prove(goal, Budget()) is not None
    first, second = replies
    assert first == second
    assert 0 < first.calls < sympy_client.MAX_CALLS


@pytest.mark.skipif(not sympy_client.CAN_FORK, reason="there is no fork to lose")
def test_sympy_starts_again_after_it_has_died():
    x = sympy_client.Term("Symbol", data=("x", "positive"))
    server = sympy_client._Server()
    assert server.exchange(x).answer.kind == "Symbol"
    server._process.stdin.write(b"no pickle")
    assert server.exchange(x).answer.kind == "Symbol"
    server.stop()


@pytest.mark.skipif(not sympy_client.CAN_FORK, reason="there is no fork to lose")
def test_sympys_time_limit_is_no_answer_but_a_second_death_is_an_error(monkeypatch):
    x = sympy_client.Term("Symbol", data=("x", "positive"))
    server = sympy_client._Server()
    process = psutil.Process(server._running().pid)
    while not process.children():
        time.sleep(0.01)
    process.children()[0].send_signal(signal.SIGXCPU)
    assert server.exchange(x) == (None, sympy_client.MAX_CALLS)
    server.stop()
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    with pytest.raises(RuntimeError, match="lost twice"):
        server.exchange(x)


def test_proofs_are_the_same_in_any_process_and_the_easy_ones_need_no_library():
    program = (
        "print(prove(twin('chain rule', True), None), any('z3' in m or 'sympy' in m for m in sys.modules))\n"
        "print(prove(twin('update bound', True), None))"
    )
    first, second = (printed(program, hash_seed=seed) for seed in ("1", "2"))
    assert first == second
    assert first[0] == f"{prove(twin('chain rule', True), Budget())} False"
