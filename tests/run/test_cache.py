import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs
import pytest
from run import sample_jobs as jobs

from percproof.evidence import Evidence, Interrupted
from percproof.expr.tree import sym
from percproof.goals import Budget
from percproof.run import cache
from percproof.run.runner import Job, Runner
from percproof.settings import Settings


@pytest.fixture(autouse=True)
def one_version(monkeypatch):
    monkeypatch.setattr(cache, "code_digest", lambda: b"one")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def computed(tmp_path, folder):
    """Runs the squares of some numbers, checks them, and says which were not taken from the cache."""

    def run(*numbers, salt=""):
        log = tmp_path / "log"
        log.write_text("")
        with Runner(Settings(jobs=1, cache=folder), salt=salt) as runner:
            results = runner.run([Job(jobs.logged_square, (number, log), int) for number in numbers])
        assert results == [number**2 for number in numbers]
        return list(map(int, log.read_text().split()))

    return run


def test_only_what_changed_is_computed_again(computed, monkeypatch):
    assert computed(2, 3) == [2, 3]
    assert computed(3, 4) == [4]
    assert computed(3, salt="a plug-in's code") == [3]
    monkeypatch.setattr(cache, "code_digest", lambda: b"two")
    assert computed(3) == [3]


def test_a_cached_run_starts_no_process_and_ignores_positions(folder, monkeypatch):
    def run(span):
        with Runner(Settings(cache=folder)) as runner:
            return runner.run([Job(jobs.evidence_with, (sym("x").with_span(span),), Evidence)])

    first = run((1, 2))
    monkeypatch.delattr(subprocess, "Popen")
    assert run((8, 9)) == first == [jobs.evidence_with(sym("x"))]


def test_a_job_that_ran_out_of_its_budget_is_not_run_again_until_the_budget_changes(folder, tmp_path):
    def runs(seconds):
        (mark := tmp_path / "started").unlink(missing_ok=True)
        with Runner(Settings(cache=folder, budget=Budget(seconds=seconds))) as runner:
            (result,) = runner.run([Job(jobs.spin, (mark,), int)])
        assert result == Interrupted(f"the check ran past its limit of {seconds} s")
        return mark.exists()

    assert [runs(0.5), runs(0.5), runs(0.6)] == [True, False, True]


def test_a_fault_is_not_remembered(folder):
    with Runner(Settings(cache=folder)) as runner:
        assert isinstance(runner.run([Job(jobs.divide, (), int)])[0], Interrupted)
    assert not folder.exists()


@pytest.mark.parametrize(
    ("damage", "lost"),
    [
        (lambda data: data.replace(b" 144", b" 145"), [12]),
        (lambda data: data[:-1], [13]),
        (lambda data: b"\xff\0" * 500, [12, 13]),
        (lambda data: b"", [12, 13]),
    ],
)
def test_damage_costs_only_time_and_heals(computed, folder, damage, lost):
    computed(12, 13)
    (file,) = folder.glob("*.evidence")
    file.write_bytes(damage(file.read_bytes()))
    assert computed(12, 13) == lost
    assert computed(12, 13) == []


def test_a_cache_that_cannot_be_made_is_done_without(computed, folder):
    folder.write_text("a file is in the way")
    assert computed(2) == computed(2) == [2]


def test_a_read_only_cache_is_still_read(computed, monkeypatch):
    computed(2)
    real_open = cache._open

    def read_only(path, mode):
        if "a" in mode:
            raise PermissionError
        return real_open(path, mode)

    monkeypatch.setattr(cache, "_open", read_only)
    assert computed(2, 3) == computed(2, 3) == [3]


def test_writers_can_share_a_cache(folder):
    entries = {cache.digest(b"%d" % number): b"%d" % number * 2000 for number in range(400)}

    def write(keys):
        own = cache.Cache(folder, Path())
        for key in keys:
            own.put(key, entries[key])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, [list(entries)[start::4] for start in range(4)]))
    stored = cache.Cache(folder, Path())
    assert {key: stored.get(key) for key in entries} == entries


def test_git_ignores_the_cache_but_not_a_folder_that_the_user_also_uses(folder, tmp_path):
    cache.Cache(folder, Path()).put(cache.digest(), b"1")
    assert (folder / ".gitignore").read_text() == "*\n"
    assert (folder / "CACHEDIR.TAG").read_text().startswith("Signature: 8a477f597d28d172789f06886806bc55")
    cache.Cache(tmp_path, Path()).put(cache.digest(), b"1")
    assert not (tmp_path / ".gitignore").exists()


def test_it_keeps_to_its_bound_by_dropping_its_own_oldest_files(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 350_000)
    key = cache.digest()
    for number in range(6):
        own = cache.Cache(folder, Path(f"project {number}"))
        own.put(key, b"1" * 100_000)
        os.utime(own._log, (number + 1, number + 1))
        (folder / "thesis.evidence").write_bytes(b"0" * 400_000)
        own.trim()
    assert [cache.Cache(folder, Path(f"project {number}")).is_warm for number in range(6)] == [False] * 3 + [True] * 3
    assert (folder / "thesis.evidence").exists()


def test_an_overgrown_log_starts_again(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_FILE_BYTES", 1000)
    keys = [cache.digest(b"%d" % number) for number in range(30)]
    for key in keys:
        cache.Cache(folder, Path()).put(key, b"1")
    assert [cache.Cache(folder, Path()).get(key) for key in (keys[0], keys[-1])] == [None, b"1"]


def test_it_is_the_users_own_unless_the_environment_names_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PERCPROOF_CACHE_DIR", "kept")
    assert cache.cache_folder() == tmp_path / "kept"
    monkeypatch.delenv("PERCPROOF_CACHE_DIR")
    assert cache.cache_folder() == platformdirs.user_cache_path("percproof", appauthor=False)


def test_inside_the_project_only_this_users_entries_count(tmp_path, folder, monkeypatch):
    def as_user(name, project):
        monkeypatch.setattr(cache, "_users_folder", lambda: tmp_path / name)
        return cache.Cache(folder, project)

    key = cache.digest()
    for project, is_shared in ((tmp_path, False), (tmp_path / "notes", True)):
        as_user("author", project).put(key, b"1")
        assert as_user("author", project).get(key) == b"1"
        assert (as_user("teacher", project).get(key) == b"1") == is_shared


@pytest.mark.skipif(os.name != "posix", reason="makes links")
def test_nothing_is_written_through_a_link(computed, folder, tmp_path):
    computed(2)
    (outside := tmp_path / "thesis.tex").write_text("mine")
    for file in folder.iterdir():
        file.unlink()
        file.symlink_to(outside)
    assert computed(3) == [3]
    assert outside.read_text() == "mine"


def test_the_version_follows_our_source_and_the_engines(tmp_path, monkeypatch):
    monkeypatch.undo()
    source = tmp_path / "__init__.py"
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "run" / "cache.py"))
    versions = []
    for text in ("a = 1", "a = 1", "a = 2"):
        source.write_text(text)
        versions.append(cache.code_digest())
    monkeypatch.syspath_prepend(tmp_path)
    for installed in ("requests-2.0.dist-info", "z3_solver-0.0.dist-info"):
        (tmp_path / installed).mkdir()
        versions.append(cache.code_digest())
    assert versions[0] == versions[1] != versions[2] == versions[3] != versions[4]
