import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from run import sample_jobs as jobs

from percproof.errors import is_fault
from percproof.evidence import Evidence, Interrupted
from percproof.expr.tree import Expr, node, sym
from percproof.goals import Budget
from percproof.run import pool
from percproof.run.runner import Job, Runner
from percproof.settings import Settings

TESTS = str(Path(__file__).parents[1])
posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def squares(*numbers):
    return [Job(jobs.square, (number,), int) for number in numbers]


def run(batch, **settings):
    with Runner(Settings(**{"jobs": 1} | settings)) as runner:
        return runner.run(batch)


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def script(body):
    return (
        f"import sys; sys.path.append({TESTS!r})\n"
        "from run import sample_jobs as jobs\n"
        "from percproof.run.runner import Job, Runner\n"
        "from percproof.settings import Settings\n"
        f"with Runner(Settings(jobs=1)) as runner: print(runner.run([{body}]))\n"
    )


def test_results_keep_their_order_and_progress_counts_up():
    seen = []
    with Runner(Settings(jobs=2), lambda done, total: seen.append((done, total))) as runner:
        assert runner.run(squares(*range(50))) == [number**2 for number in range(50)]
        assert runner.run([]) == []
        assert runner.run(squares(50)) == [2500]
    assert seen == sorted(seen) and seen[0] == (0, 50) and seen[-1] == (51, 51)


def test_equal_jobs_are_done_once_in_a_run(tmp_path):
    two, three = (Job(jobs.logged_square, (number, tmp_path / "log"), int) for number in (2, 3))
    with Runner(Settings(jobs=1)) as runner:
        assert runner.run([two, three, two]) == [4, 9, 4]
        assert runner.run([three]) == [9]
    assert (tmp_path / "log").read_text().split() == ["2", "3"]


def test_workers_run_side_by_side_and_end_with_the_runner(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    pids = run([Job(jobs.meet, (first, second), int), Job(jobs.meet, (second, first), int)], jobs=2)
    assert len(set(pids)) == 2 and not any(map(psutil.pid_exists, pids))


def test_trees_come_back_typed_and_without_spans():
    tree = Expr("neg", (sym("x"),), span=(3, 5))
    (evidence,) = run([Job(jobs.evidence_with, (tree,), Evidence)])
    assert evidence == jobs.evidence_with(tree) and evidence.repairs[0].replacement.span is None


def test_a_tree_at_the_nesting_limit_travels_and_a_far_deeper_one_costs_one_result():
    trees = [sym("x")]
    for _ in range(12_000):
        trees.append(node("neg", trees[-1]))
    fine, *deep = run([Job(jobs.evidence_with, (trees[depth],), Evidence) for depth in (200, 12_000)])
    assert isinstance(fine, Evidence) and deep == [Interrupted("the claim is nested too deeply")]


def test_a_job_cannot_touch_the_channel(capfd):
    assert run([Job(jobs.chatter, (), int), *squares(3)]) == [0, 9]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (jobs.divide, "ZeroDivisionError: integer division or modulo by zero, in divide"),
        (jobs.leave, "SystemExit"),
        (jobs.vanish, "exit status 3"),
        pytest.param(jobs.crash, "Segmentation fault", marks=posix),
        pytest.param(jobs.be_killed, "Killed", marks=posix),
        (jobs.spin, "limit of 0.5 s"),
        (jobs.hoard, "limit of 50 MB"),
        (jobs.return_no_json, "cannot be written as JSON"),
        (jobs.return_text, "Expected `int`"),
    ],
)
def test_a_fault_costs_one_result(function, reason):
    budget = Budget(seconds=0.5 if function is jobs.spin else 20, megabytes=50)
    before, failed, after = run([*squares(2), Job(function, (), int), *squares(3)], budget=budget)
    assert (before, after) == (4, 9)
    assert reason in failed.reason
    assert is_fault(failed.reason) == ("limit" not in reason)


def test_time_spent_waiting_is_not_charged_but_a_hang_is_stopped():
    short, endless = run([Job(jobs.nap, (0.7,), int), Job(jobs.nap, (1000,), int)], budget=Budget(seconds=0.3))
    assert short == 1 and "stopped making progress" in endless.reason


def test_waiting_for_a_busy_process_is_no_hang():
    assert run([Job(jobs.wait_for_a_busy_process, (3,), int)], budget=Budget(seconds=0.5)) == [0]


def test_a_job_whose_worker_dies_is_tried_once_more(tmp_path):
    with Runner(Settings(jobs=1)) as runner:
        assert runner.run([Job(jobs.be_killed_once, (tmp_path / "mark",), int), *squares(3)]) == [1, 9]


def test_a_worker_killed_while_idle_costs_nothing():
    with Runner(Settings(jobs=1)) as runner:
        (pid,) = runner.run([Job(jobs.process_id, (1,), int)])
        psutil.Process(pid).kill()
        assert eventually(lambda: is_gone(pid) and psutil.Process(pid).num_threads() == 1)
        assert runner.run(squares(3)) == [9]


@posix
def test_a_process_that_a_job_has_started_ends_with_its_worker():
    with Runner(Settings(jobs=1)) as runner:
        (pid,) = runner.run([Job(jobs.start_a_process, (), int)])
        assert not is_gone(pid)
    assert eventually(lambda: is_gone(pid))


def test_a_worker_that_cannot_start_gives_a_reason(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    assert "none could be started" in run(squares(2))[0].reason


def test_workers_are_alike_whatever_the_folder_and_environment(tmp_path, monkeypatch):
    job = [Job(jobs.surroundings, (), list[str])]
    expected = run(job)
    (tmp_path / "colorsys.py").touch()
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text("print('hello', end='', flush=True)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", *sys.path])
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert run(job) == expected and expected[0][1:] == ["1", "True"]


@pytest.mark.parametrize("source", ["unguarded.py", "-"])
def test_a_script_needs_no_main_guard(tmp_path, source):
    code = script("Job(jobs.square, (7,), int)")
    (tmp_path / "unguarded.py").write_text(code)
    done = subprocess.run([sys.executable, source], input=code, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[49]\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a worker that is inside one long call")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_its_parent(tmp_path, name):
    announcement = tmp_path / "pid"
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code = handler + script(f"Job(jobs.spin, ({str(announcement)!r},), int)")
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as parent:
        assert eventually(lambda: announcement.exists() and announcement.read_text())
        parent.send_signal(getattr(signal, name))
    assert parent.returncode == -getattr(signal, name)
    assert eventually(lambda: is_gone(int(announcement.read_text())))


def test_urgent_jobs_go_first_and_in_order(tmp_path):
    log = tmp_path / "log"
    with Runner(Settings(jobs=1)) as runner:
        for number, is_urgent in ((1, False), (2, False), (3, True), (4, False), (2, True)):
            runner.submit(Job(jobs.logged_square, (number, log), int), is_urgent=is_urgent)
        while runner.is_busy:
            runner.poll(wait=True)
    assert log.read_text().split() == ["3", "2", "1", "4"]


def test_starting_over_keeps_results_forgets_faults_and_stops_what_is_no_longer_wanted(tmp_path):
    log, started = tmp_path / "log", tmp_path / "started"
    with Runner(Settings(jobs=1)) as runner:
        runner.run([Job(jobs.logged_square, (3, log), int), Job(jobs.divide, (), int)])
        failed = runner.submit(Job(jobs.divide, (), int))
        runner.submit(Job(jobs.spin, (started,), int))
        while not (started.exists() and started.read_text()):
            runner.poll(wait=True)
        assert is_fault(runner.result(failed).reason)
        runner.start_over()
        assert runner.run([Job(jobs.logged_square, (number, log), int) for number in (3, 4)]) == [9, 16]
        assert is_gone(int(started.read_text()))
        assert not (runner.result(failed) or runner.is_busy)
    assert log.read_text().split() == ["3", "4"]


def test_a_caller_with_work_of_its_own_keeps_a_core_unless_a_job_is_urgent(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(pool, "_WAIT_BEFORE_GROWING", 0)
    with Runner(Settings(jobs=2)) as runner:
        runner.submit(Job(jobs.nap, (100,), int))
        ordinary, urgent = runner.submit(*squares(2)), runner.submit(*squares(3))
        runner.poll(wait=False)
        runner.submit(*squares(3), is_urgent=True)
        assert eventually(lambda: runner.poll(wait=False) or runner.result(urgent))
        assert runner.result(ordinary) is None
        runner.wait_for([ordinary])
        assert runner.result(ordinary) == 4
