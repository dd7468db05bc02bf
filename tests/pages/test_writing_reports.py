import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import sample_report
from msgspec.structs import replace
from sample_report import sample

from percproof.cli import main
from percproof.documents.walking import find_files
from percproof.output.pages import html_format
from percproof.output.reports import write_reports
from percproof.results import Illustration, Report
from percproof.settings import Settings


@pytest.fixture(autouse=True)
def without_font(monkeypatch, tmp_path):
    monkeypatch.setattr(html_format, "math_font", lambda pages: b"")  # the slow part, which the browser tests cover
    monkeypatch.chdir(tmp_path)


def plain(*paths):
    return Report(tuple(replace(sample(path), illustrations=()) for path in paths))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_writes_each_form_and_an_index_that_a_walk_skips(tmp_path):
    written = write_reports(Report((sample(),)), tmp_path)
    forms = {f"notes.md.report.{ending}" for ending in ("md", "json", "html", "parabola.svg")}
    assert {path.name for path in written} == set(contents(tmp_path)) >= {*forms, "index.report.html"}
    assert find_files([str(tmp_path)], Settings()) == []


def test_namesakes_go_in_subfolders(tmp_path):
    write_reports(plain("one/a/notes.md", "one/b/notes.md", "one/b/Notes.md", "one/other.md", "index"), tmp_path)
    pages = {name.removesuffix(".report.html") for name in contents(tmp_path) if name.endswith(".html")}
    assert pages == {"a/notes.md", "b/notes.md", "2/b/Notes.md", "other.md", "2/index", "index"}


def test_the_users_own_files_are_kept(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    write_reports(plain("notes.md"), tmp_path)
    write_reports(plain("notes.md"), tmp_path)
    (tmp_path / "notes.md.report.md").write_text("mine too")
    with pytest.raises(FileExistsError, match=r"notes\.md\.report\.md"):
        write_reports(plain("notes.md"), tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"
    assert (tmp_path / "notes.md.report.md").read_text() == "mine too"


def test_an_input_is_not_overwritten_even_if_it_is_a_report(tmp_path):
    write_reports(plain("notes.md"), tmp_path)
    with pytest.raises(FileExistsError):
        write_reports(plain("notes.md", "notes.md.report.md"), tmp_path)


def test_a_full_disk_leaves_the_previous_report_whole(tmp_path, monkeypatch):
    write_reports(plain("notes.md"), tmp_path)
    before = contents(tmp_path)
    write_bytes = Path.write_bytes

    def fill_up(path, content):
        write_bytes(path, content[:5000])
        if len(content) > 5000:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(OSError, match="No space"):
        write_reports(Report((replace(sample(), results=(), illustrations=()),)), tmp_path)
    assert contents(tmp_path) == before


def test_no_path_of_the_machine_is_written(tmp_path):
    write_reports(plain(str(tmp_path / "private" / "notes.md")), tmp_path)
    assert not [name for name, content in contents(tmp_path).items() if b"private" in content]
    results = json.loads((tmp_path / "notes.md.report.json").read_text())["results"]
    assert results[3]["caused_by"] == results[1]["id"] == "notes.md:5:3"


def test_a_figure_that_fails_costs_only_itself(tmp_path):
    file = sample()
    broken = Illustration("broken", "Never drawn.", 1, None, lambda figure: 1 / 0)
    write_reports(Report((replace(file, illustrations=(broken, *file.illustrations)),)), tmp_path)
    assert [path.name for path in tmp_path.glob("*.svg")] == ["notes.md.report.parabola.svg"]
    for form in ("md", "html"):
        assert "could not be drawn (ZeroDivisionError" in (tmp_path / f"notes.md.report.{form}").read_text("utf-8")


def test_another_process_writes_the_same_bytes(tmp_path):
    program = (
        "import sys, pathlib, sample_report; from percproof.output.reports import write_reports, Report;"
        "write_reports(Report((sample_report.sample(),)), pathlib.Path(sys.argv[1]))"
    )
    for seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(Path(sample_report.__file__).parent)}
        subprocess.run([sys.executable, "-c", program, seed], env=environment, check=True)
    assert contents(tmp_path / "1") == contents(tmp_path / "2") != {}


def test_checked_notes_get_a_page_and_certificates_that_recheck(tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text("$$(a+b)^2 = a^2 + 2ab + b^2$$\n\n$$(a-b)^2 = a^2 + 2ab + b^2$$\n")
    assert main(["check", str(notes), "--report", "out", "--jobs", "1", "--no-cache"]) == 1
    page = (tmp_path / "out" / "notes.md.report.html").read_text("utf-8")
    assert (page.count("mark proved"), page.count("mark refuted")) == (1, 1)
    assert len(json.loads((tmp_path / "out" / "notes.md.certificates.json").read_text())["certificates"]) == 2
    assert main(["recheck", "out"]) == 0


def test_long_names_are_cut_and_stay_apart(tmp_path):
    names = ["感" * 83 + "a.md", "感" * 83 + "b.md", "c" * 234 + ".md"]
    written = write_reports(Report(tuple(map(sample, names))), tmp_path)
    assert len(set(written)) == len(contents(tmp_path)) == 3 * 5 + 2
    assert tmp_path / f"{names[2]}.report.html" in written


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", r"So $50% + 25 % = 0.75 + 1234$."),
        ("a.md", r"So $50% + 25% = 0.75 + 1234$."),
        ("a.md", r"So $$50\% + (0.25) % hidden" + "\n = 0.75 + 1234$$"),
        ("a.tex", r"So $$50\% + 0.25% hidden" + "\n = 0.75 + 1234$$"),
    ],
)
def test_a_percent_sign_cuts_no_formula_short_and_a_comment_is_left_out(name, text):
    Path(name).write_text(text)
    assert main(["check", name, "--report", "out", "--jobs", "1"]) == 1
    markdown, html = (Path(f"out/{name}.report.{end}").read_text(encoding="utf-8") for end in ("md", "html"))
    printed = markdown.partition("**Printed**")[2].split("```")[1]
    assert "50\\%" in printed and "1234" in printed
    assert "1234</mn>" in html.partition("<dt>Printed</dt>")[2].partition("</dd>")[0]
    assert "hidden" not in markdown
