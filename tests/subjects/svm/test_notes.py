"""Notes in, verdicts out. All documents are checked in one run, since starting the solvers costs the most."""

from pathlib import Path

import pytest

import percproof
from percproof.checking.pipeline import check_paths
from percproof.engines.convex import verify_certificate
from percproof.settings import Settings

SOUND = r"""# The dual of the soft-margin SVM

The primal problem is
$$\min_{w,b} \frac{1}{2}\|w\|^2 + \lambda \sum_i \xi_i$$
$$\text{s.t. } y_i(w^T x_i - b) \geq 1 - \xi_i$$
$$\xi_i \geq 0$$
and its dual is
$$\max_a \sum_i a_i - \frac{1}{2} \sum_i \sum_j y_i y_j a_i a_j \langle x_i, x_j \rangle$$
$$\text{s.t. } 0 \leq a_i \leq \lambda$$
$$\sum_i y_i a_i = 0$$
The weights are
$$w = \sum_i a_i y_i x_i$$
"""
OBJECTIVE, BOX, EQUALITY, WEIGHTS = 8, 9, 10, 12

OTHER_LETTERS = r"""# 支持向量机的对偶

原问题:
$$\min_{\mathbf{v}, v_0, \zeta} \frac{1}{2} \mathbf{v}^\top \mathbf{v} + \frac{C}{N} \sum_{k=1}^N \zeta_k$$
$$\text{s.t. } t_k(\mathbf{v}^\top \psi(\mathbf{z}_k) + v_0) + \zeta_k - 1 \geq 0$$
$$\zeta_k \geq 0$$
对偶问题:
$$\max_\alpha -\frac{1}{2} \sum_{k=1}^N \sum_{l=1}^N \alpha_k \alpha_l t_k t_l K(\mathbf{z}_k, \mathbf{z}_l) + \sum_{k=1}^N \alpha_k$$
$$\text{s.t. } 0 \leq \alpha_k \leq \frac{C}{N}$$
$$\sum_{k=1}^N \alpha_k t_k = 0$$
于是
$$\mathbf{v}^* = \sum_{k=1}^N \alpha_k^* t_k \psi(\mathbf{z}_k)$$
"""  # noqa: E501

COST, MARGIN = r"\frac{1}{2}\|w\|^2 + \lambda \sum_i \xi_i", r"y_i(w^T x_i - b) \geq 1 - \xi_i"
QUADRATIC = r" - \frac{1}{2} \sum_i \sum_j y_i y_j a_i a_j \langle x_i, x_j \rangle"
CEILING, FLOOR, BLANK = r"\leq \lambda", r"$$\xi_i \geq 0$$", "as it must be,"


def edited(*changes, text=SOUND):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def hard(cost):
    return edited(COST, cost, r"1 - \xi_i", "1", FLOOR, BLANK, CEILING, "")


RESCALED = edited(COST, r"\lambda \|w\|^2 + \sum_i \xi_i", CEILING, r"\leq \frac{1}{2\lambda}")
UNSQUARED = edited(
    r"\frac{1}{2}\|w\|^2", r"\|w\|", QUADRATIC, "", r"$$w = \sum_i a_i y_i x_i$$", "unknown.",
    "The weights are", r"$$\|\sum_i a_i y_i x_i\| \leq 1$$",
)  # fmt: skip
HINGE_FORM = edited(
    r"\sum_i \xi_i", r"\sum_i \max(0, 1 - y_i(w^T x_i - b))", rf"$$\text{{s.t. }} {MARGIN}$$", BLANK, FLOOR, BLANK
)
SQUARED_SLACKS = edited(
    r"\sum_i \xi_i", r"\sum_i \xi_i^2", QUADRATIC, QUADRATIC + r" - \frac{1}{4\lambda} \sum_i a_i^2", CEILING, ""
)
CONSISTENT = {
    "usual": SOUND,
    "other letters": OTHER_LETTERS,
    "rescaled": RESCALED,
    "hard, unsquared": hard(r"\|w\|"),
    "soft, unsquared": UNSQUARED,
    "hinge form": HINGE_FORM,
    "squared slacks": SQUARED_SLACKS,
}
# Each with the lines that are refuted.
BROKEN = {
    "box": (edited(CEILING, r"\leq 2\lambda"), {BOX}),
    "root": (edited(CEILING, r"\leq \sqrt{\lambda}"), {BOX}),
    "direction": (edited(r"0 \leq a_i", r"0 \geq a_i"), {BOX}),
    "floor": (edited(r"0 \leq a_i", r"-1 \leq a_i"), {BOX}),
    "factor": (edited(r"- \frac{1}{2} \sum", r"- \frac{1}{4} \sum"), {OBJECTIVE}),
    "sign": (edited(r"- \frac{1}{2} \sum", r"+ \frac{1}{2} \sum"), {OBJECTIVE}),
    "lost labels": (edited("y_i y_j ", ""), {OBJECTIVE}),
    "equality": (edited("y_i a_i = 0", "y_i a_i = 1"), {EQUALITY}),
    "weights": (edited("a_i y_i x_i", "a_i x_i"), {WEIGHTS}),
    "weights without multipliers": (edited("a_i y_i x_i", "y_i x_i"), {WEIGHTS}),
    "primal lost term": (edited(r" + \lambda \sum_i \xi_i", ""), {BOX}),
    "primal unbounded": (edited(r"+ \lambda", r"- \lambda"), {OBJECTIVE}),
    "primal margin": (edited(r"1 - \xi_i", r"2 - \xi_i"), {OBJECTIVE}),
    "primal concave": (edited(r"\frac{1}{2}\|w\|^2", r"-\frac{1}{2}\|w\|^2"), {OBJECTIVE}),
    "other letters": (edited(r"\leq \frac{C}{N}", r"\leq C", text=OTHER_LETTERS), {BOX}),
    "rescaled": (edited(r"\frac{1}{2\lambda}", r"\frac{1}{\lambda}", text=RESCALED), {BOX}),
    "hard": (edited(r"- \frac{1}{2} \sum", r"- \sum", text=hard(r"\frac{1}{2}\|w\|^2")), {OBJECTIVE}),
    "soft, unsquared": (edited(r"\| \leq 1", r"\| \leq 2", text=UNSQUARED), {EQUALITY + 1}),
    "hinge form": (edited("0, 1 - y_i", "0, 3 - y_i", text=HINGE_FORM), {OBJECTIVE}),
    "squared slacks": (edited(r"4\lambda", r"2\lambda", text=SQUARED_SLACKS), {OBJECTIVE}),
}
# The margin constraint itself is wrong, so the dual, which is right, is not blamed.
MISPOSED = {"bracket": edited(r"(w^T x_i - b)", " w^T x_i - b"), "slack": edited(r"1 - \xi_i", r"1 + \xi_i")}
INCOMPLETE = {
    "no bias": (edited(" - b)", ")"), EQUALITY),
    "no equality": (edited(r"$$\sum_i y_i a_i = 0$$", BLANK), OBJECTIVE),
}
# Each with a line that can be neither confirmed nor flagged.
UNCLEAR = {
    "another constant": (edited(CEILING, r"\leq C"), BOX),
    "unexplained matrix": (edited(r"y_i y_j a_i a_j \langle x_i, x_j \rangle", "a_i a_j Q_{ij}"), OBJECTIVE),
    "another norm": (edited(r"\|w\|^2", r"\|w\|_1^2"), OBJECTIVE),
    "no floor": (edited(FLOOR, BLANK), BOX),
    "signed multipliers": (edited(r"0 \leq a_i", r"0 \leq y_i a_i", "y_i y_j ", ""), OBJECTIVE),
}
CLOSEST = "# SVM\n\nThe margin is measured to the closest point.\n\n"
LABELS = {
    "margin": (CLOSEST + r"The margin is $\frac{1}{\|w\|}$.", "tested"),
    "squared margin": (CLOSEST + r"The margin is $\frac{1}{\|w\|^2}$.", "refuted"),
    "doubled margin": (CLOSEST + r"The margin is $\frac{2}{\|w\|}$.", "refuted"),
    "band": ("# SVM\n\n\n\n" + r"The margin is $\frac{2}{\|w\|}$.", "tested"),
    "not the margin": (CLOSEST + r"The squared margin is $\frac{1}{\|w\|^2}$.", None),
    "hinge": (CLOSEST + r"Hinge loss: $\max(0, 1 - y f(x))$", "proved"),
    "hinge of one symbol": (CLOSEST + r"Hinge loss: $\max(0, 1 - z)$", "proved"),
    "hinge sign": (CLOSEST + r"Hinge loss: $\max(0, 1 + y f(x))$", "refuted"),
    "named hinge": (CLOSEST + r"Hinge loss: $\ell(y, z) = \max(0, 1 - y z)$", "proved"),
    "named hinge sign": (CLOSEST + r"Hinge loss: $\ell(y, z) = \max(0, 1 + y z)$", "refuted"),
    "hinge minimum": (CLOSEST + r"Hinge loss: $\min(0, 1 - ty)$", "refuted"),
    "not the hinge": (CLOSEST + r"Squared hinge loss: $\max(0, 1 - ty)^2$", None),
}
DEMO = (Path(percproof.__file__).parent / "demo" / "svm.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """A document's text, to its results."""
    folder = tmp_path_factory.mktemp("notes")
    cases = (text for table in (BROKEN, INCOMPLETE, UNCLEAR, LABELS) for text, _ in table.values())
    texts = list(dict.fromkeys([DEMO, *CONSISTENT.values(), *MISPOSED.values(), *cases]))
    paths = [folder / f"{number}.md" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    report = check_paths(list(map(str, paths)), Settings(subjects=("svm",), root=folder, jobs=1))
    return {file.document.text: file.results for file in report.files}


def lines(found, *verdicts):
    return {result.line for result in found if result.source == "text" and result.verdict in verdicts}


@pytest.mark.parametrize("name", CONSISTENT)
def test_every_piece_of_a_consistent_dual_is_proved(results, name):
    pieces = [result for result in results[CONSISTENT[name]] if result.source == "text" and result.line >= OBJECTIVE]
    assert len(pieces) >= 4
    assert {result.verdict for result in pieces} == {"proved"}
    assert all(verify_certificate(result.certificate) for result in pieces)


@pytest.mark.parametrize("name", BROKEN)
def test_a_break_is_refuted_at_its_own_line_with_a_certified_gap(results, name):
    text, expected = BROKEN[name]
    assert lines(results[text], "refuted") == expected
    for result in results[text]:
        if result.verdict == "refuted":
            assert verify_certificate(result.certificate)
            assert result.certificate["claims"][0]["relation"] != "="


@pytest.mark.parametrize("name", MISPOSED)
def test_a_slip_in_the_margin_constraint_is_refuted_there_alone(results, name):
    (refuted,) = (result for result in results[MISPOSED[name]] if result.verdict == "refuted")
    assert (refuted.line, bool(refuted.fix.edit)) == (5, True)


@pytest.mark.parametrize("name", ["box", "direction", "floor", "factor", "sign", "equality"])
def test_the_fix_of_a_broken_piece_is_an_edit_of_that_piece(results, name):
    text, expected = BROKEN[name]
    (edit,) = (result.fix.edit for result in results[text] if result.verdict == "refuted")
    assert {edit.line} == expected
    assert (
        name not in ("box", "direction")
        or text[: edit.offset] + edit.new + text[edit.offset + len(edit.old) :] == SOUND
    )


@pytest.mark.parametrize("name", INCOMPLETE)
def test_a_bias_on_one_side_only_is_qualified(results, name):
    text, line = INCOMPLETE[name]
    assert (lines(results[text], "qualified"), lines(results[text], "refuted")) == ({line}, set())


@pytest.mark.parametrize("name", UNCLEAR)
def test_what_is_not_understood_is_not_flagged(results, name):
    text, line = UNCLEAR[name]
    assert not lines(results[text], "refuted", "qualified")
    assert line in lines(results[text], "undecided", "given")


@pytest.mark.parametrize("name", LABELS)
def test_a_labelled_expression_is_a_claim(results, name):
    text, verdict = LABELS[name]
    judged = [result.verdict for result in results[text] if result.source == "text" and result.verdict != "given"]
    assert judged == ([verdict] if verdict else [])


def test_each_fault_of_the_bundled_dual_is_found_on_its_own_account(results):
    flagged = {r.claim: r for r in results[DEMO] if r.claim and r.verdict in ("refuted", "qualified")}
    assert {name: result.verdict for name, result in flagged.items() if "ocr" not in name} == {
        "dual-of-printed-primal": "refuted",
        "dual-box": "refuted",
        "dual-equality-vs-bias": "qualified",
        "weights-from-dual": "qualified",
        "kernel-dual-of-printed-primal": "refuted",
        "kernel-dual-box": "refuted",
        "kernel-dual-equality": "qualified",
        "kernel-weights-from-dual": "qualified",
        "mercer": "qualified",
    }
    objective = flagged["dual-of-printed-primal"]
    assert flagged["weights-from-dual"].caused_by == objective.id
    assert flagged["dual-box"].caused_by is flagged["dual-equality-vs-bias"].caused_by is None
    assert r"\frac{1}{2} \|w\|^{2} + \frac{1}{2 \lambda}" in objective.message
    assert r"a_{i} y_{i} x_{i}\right\| \leq 1" in objective.message


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("hard-margin-problem", "maximizes the margin"),
        ("nonseparable-needs-slack", "not linearly separable"),
        ("hinge-relaxes-count", "relaxes"),
        ("feature-map-separates", "feature space"),
        ("kernel-trick", "kernel trick"),
    ],
)
def test_a_theorem_is_confirmed_beside_the_sentence_that_speaks_of_it(results, name, words):
    (result,) = (result for result in results[DEMO] if result.claim == name)
    assert result.verdict == ("proved" if name in ("feature-map-separates", "kernel-trick") else "tested")
    assert words in DEMO.split("\n")[result.line - 1]
