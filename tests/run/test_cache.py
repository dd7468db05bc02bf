import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from run import sample_jobs as jobs

from percproof.evidence import Evidence, Interrupted
from percproof.expr.tree import sym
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


def test_an_interruption_is_not_remembered(folder):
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
    (file,) = folder.glob("*.log")
    file.write_bytes(damage(file.read_bytes()))
    assert computed(12, 13) == lost
    assert computed(12, 13) == []


def test_a_cache_that_cannot_be_made_is_done_without(computed, folder):
    folder.write_text("a file is in the way")
    assert computed(2) == computed(2) == [2]


def test_a_read_only_cache_is_still_read(computed, monkeypatch):
    computed(2)
    real_open = cache.Path.open

    def read_only(path, mode="r", *args, **kwargs):
        if "a" in mode:
            raise PermissionError
        return real_open(path, mode, *args, **kwargs)

    monkeypatch.setattr(cache.Path, "open", read_only)
    assert computed(2, 3) == computed(2, 3) == [3]


def test_writers_can_share_a_cache(folder):
    entries = {cache.digest(b"%d" % number): b"%d" % number * 2000 for number in range(400)}

    def write(keys):
        own = cache.Cache(folder)
        for key in keys:
            own.put(key, entries[key])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, [list(entries)[start::4] for start in range(4)]))
    stored = cache.Cache(folder)
    assert {key: stored.get(key) for key in entries} == entries


def test_git_ignores_the_cache_but_not_a_folder_that_the_user_also_uses(folder, tmp_path):
    cache.Cache(folder).put(cache.digest(), b"1")
    assert (folder / ".gitignore").read_text() == "*\n"
    assert (folder / "CACHEDIR.TAG").read_text().startswith("Signature: 8a477f597d28d172789f06886806bc55")
    cache.Cache(tmp_path).put(cache.digest(), b"1")
    assert not (tmp_path / ".gitignore").exists()


def test_old_versions_and_overgrown_files_are_dropped(folder, monkeypatch):
    key = cache.digest()
    for number in range(6):
        monkeypatch.setattr(cache, "code_digest", lambda number=number: b"%d" % number)
        cache.Cache(folder).put(key, b"1")
        os.utime(next(folder.glob(f"*-{number}.log")), (number, number))
    assert sorted(file.stem[-1] for file in folder.glob("*.log")) == ["3", "4", "5"]
    assert cache.Cache(folder).get(key) == b"1"
    monkeypatch.setattr(cache, "MAX_BYTES", 10)
    assert cache.Cache(folder).get(key) is None


def test_the_version_follows_our_source_and_the_engines(tmp_path, monkeypatch):
    monkeypatch.undo()
    source = tmp_path / "__init__.py"
    monkeypatch.setattr(cache.percproof, "__file__", str(source))
    versions = []
    for text in ("a = 1", "a = 1", "a = 2"):
        source.write_text(text)
        versions.append(cache.code_digest())
    monkeypatch.syspath_prepend(tmp_path)
    for installed in ("requests-2.0.dist-info", "z3_solver-0.0.dist-info"):
        (tmp_path / installed).mkdir()
        versions.append(cache.code_digest())
    assert versions[0] == versions[1] != versions[2] == versions[3] != versions[4]
