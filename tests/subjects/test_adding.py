"""A subject adds to what the core finds, and applies by itself where its roles are found."""

import pytest
from checking import CONFIRMED
from hypothesis import given, settings
from hypothesis import strategies as st

import percproof
from percproof.checking.pipeline import check_documents
from percproof.documents.reading import read_text
from percproof.settings import Settings

# Each uses the letters of a built-in subject's notation for something else.
PARAGRAPHS = [
    r"Let $w, x_i \in \mathbb{R}^D$ and $L = \frac12 \|w\|^2 - \sum_{i=1}^N \lambda_i y_i w^\top x_i$. "
    r"Then $$\nabla_w L = w - \sum_{i=1}^N \lambda_i y_i x_i.$$",
    r"Let $w, x_i \in \mathbb{R}^D$ and $L = \frac12 \|w\|^2 - \sum_{i=1}^N \lambda_i y_i w^\top x_i$. "
    r"Then $$\nabla_w L = w + \sum_{i=1}^N \lambda_i y_i x_i.$$",
    r"Expanding, $$(a + \eta)^2 = a^2 + 2 a \eta + \eta^2.$$",
    r"Expanding, $$(h + w)^2 = h^2 + h w + w^2.$$",
    r"For any $\lambda$, $$\frac{d}{d\lambda} \lambda^3 = 3 \lambda^2.$$",
    r"The patterns are $\xi^\mu$.",
    r"Counting, $$\sum_{k=1}^N k = \frac{N (N + 1)}{2}.$$",
    r"Counting, $$\sum_{k=1}^p k = \frac{p (p - 1)}{2}.$$",
]
MARGIN = r"""# The SVM
$$\min_{v} \frac12 \|v\|^2 \quad \text{s.t.} \quad t_n v^\top z_n \geq 1$$
The Lagrangian is $$L = \frac12 \|v\|^2 + \sum_n a_n (1 - t_n v^\top z_n).$$
"""


def settled(report):
    return [
        {r.span: "confirmed" if r.verdict in CONFIRMED else r.verdict for r in file.results if r.source == "text"}
        for file in report.files
    ]


@settings(max_examples=2, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(PARAGRAPHS), min_size=2, max_size=4), min_size=8, max_size=8))
def test_a_subject_takes_away_no_confirmation_and_no_error(bodies):
    texts = ["\n\n".join(["# The perceptron and the SVM", *body]) for body in bodies]
    documents = [read_text(text, f"{number}.md") for number, text in enumerate(texts)]
    alone = settled(check_documents(documents, Settings(jobs=1, finds_subjects=False)))
    informed = settled(check_documents(documents, Settings(jobs=1, subjects=("perceptron", "svm"))))
    for before, after in zip(alone, informed, strict=True):
        kept = {span: verdict for span, verdict in before.items() if verdict in ("confirmed", "refuted")}
        assert kept.items() <= after.items()
    assert any("confirmed" in before.values() for before in alone)


@pytest.mark.parametrize(("subjects", "applies"), [(None, True), ("", False)])
def test_a_subject_applies_where_its_roles_are_found_and_says_so(tmp_path, subjects, applies):
    (tmp_path / "svm.md").write_text(MARGIN, encoding="utf-8")
    report = percproof.check(tmp_path / "svm.md", subjects=subjects)
    assert any(r.verdict == "tested" and r.text.startswith("L =") for r in report.results) == applies
    assert any("checked --with svm" in problem.message for problem in report.problems) == applies


def test_its_name_alone_does_not_apply_a_subject():
    report = check_documents([read_text("An SVM has a hard margin, which we minimise.", "svm.md")], Settings(jobs=1))
    assert not report.results
    assert not any("checked --with" in problem.message for problem in report.problems)
