import re
from contextlib import contextmanager
from functools import wraps
from importlib import import_module
from importlib.resources import files
from inspect import isfunction
from types import SimpleNamespace

import pytest

from percproof.checking.theorems import check_theorem
from percproof.subjects import Finding, lemmas
from percproof.subjects.perceptron import FIGURES
from percproof.subjects.perceptron.theorems import THEOREMS, TOPICS
from percproof.subjects.placing import Placer

ARGUED = [theorem for theorem in THEOREMS if callable(theorem.check)]
BY_NAME = {theorem.name: theorem for theorem in THEOREMS}
MODULES = [import_module(f"percproof.subjects.perceptron.proofs.{name}") for name in (*TOPICS, "samples")]
NOTES = (files("percproof") / "demo" / "perceptron.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def found():
    return {theorem.name: check_theorem("perceptron", theorem.name) for theorem in THEOREMS}


def test_every_theorem_is_settled_with_the_evidence_that_its_outcome_needs(found):
    assert len(found) == len(THEOREMS)
    for name, finding in found.items():
        wanted = ("tested", "conditional") if BY_NAME[name] in ARGUED else ("proved",)
        assert finding.outcome in wanted, (name, finding.message)
        assert finding.message and finding.steps and finding.cases, name
        assert bool(finding.condition and finding.witness.values) == (finding.outcome == "conditional"), name
        texts = (BY_NAME[name].statement, finding.message, finding.condition, *finding.steps)
        assert all(text.count("$") % 2 == 0 and text.isprintable() for text in texts), name


@pytest.mark.parametrize(
    ("name", "outcome", "words"),
    [
        ("convergence-theorem", "conditional", "never starts: it makes 0 updates"),
        ("bowl-minimum-zero", "conditional", "2 for XOR, and 1/2 for AND"),
        ("xor-limit-cost-three", "tested", "tends to 3. But that ray is no minimum: the least $E$ is 2, at $w = 0$"),
        ("updates-always-improve", "conditional", "64/125"),
        ("threshold-capacity", "tested", "0.5 at $p = 2000$"),
        ("local-de-moivre", "conditional", "0.0795892 against 0.0797885"),
        ("hopfield-capacity", "tested", "0.13791"),
    ],
)
def test_messages_carry_the_computed_values(found, name, outcome, words):
    assert found[name].outcome == outcome
    assert words in found[name].message


def test_the_xor_doubt_is_answered_for_every_choice_of_signs(found):
    steps = "\n".join(found["xor-limit-cost-three"].steps)
    assert "(-,-,-) 3; (-,-,+) 9/2; (-,+,-) 9/2; (-,+,+) 4; (+,-,-) 4; (+,-,+) 5/2; (+,+,-) 5/2; (+,+,+) 3" in steps
    assert "(1, 2, -2), (1, -2, 2), (1, 2, 2), (-3, -2, -2)" in steps
    assert "gradient tends to (2, -1, -1)" in steps


def cvc5_answer(script):
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("rlimit-per", "2000000")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "lemma")
    answer = ""
    while not (command := parser.nextCommand()).isNull():
        answer += command.invoke(solver, parser.getSymbolManager())
    return answer.strip()


def test_cvc5_confirms_every_lemma_and_finds_its_premises_satisfiable(found):
    scripts = {script for finding in found.values() if finding.certificate for script in finding.certificate["scripts"]}
    assert len(scripts) > 20
    for script in sorted(scripts):
        assert cvc5_answer(script) == "unsat", script
        assert cvc5_answer(script[: script.rindex("(assert")] + "(check-sat)") == "sat", script


def doubled_right(step):
    return lambda text, sides: step(text, wraps(sides)(lambda *values: (sides(*values)[0], 2 * sides(*values)[1])))


# Each replaces an ingredient by a false twin of it.
FAULTS = {
    "given": lambda given: lambda *premises: given(),
    "matrix_identity": doubled_right,
    "identity": doubled_right,
    "train": lambda train: lambda patterns, eta, kappa, **_: train(patterns, eta, 0 if kappa == 1 else kappa + 1),
    "cover": lambda cover: lambda p, n: cover(p, 2 * n),
    "dichotomies": lambda _: lambda p, n: 2**p,
    "rank": lambda _: len,
    "null_space": lambda _: lambda rows, size: [[1] * size],
    "fields": lambda fields: lambda rows, weights: [abs(field) - 1 for field in fields(rows, weights)],
    "solve": lambda _: lambda rows, values: None,
    "exact_tanh": lambda tanh: lambda growth, multiple: tanh(growth, abs(multiple)),
    "NormalDist": lambda normal: lambda mean, deviation: normal(mean, 2 * deviation),
    "math": lambda math: SimpleNamespace(**vars(math) | {"erf": math.tanh, "log": lambda x: -math.log(x)}),
    "integer_rows": lambda rows: lambda rng, p, n, reach: rows(rng, p, n, 1),
}


def forget():
    for module in MODULES:
        for value in vars(module).values():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


@contextmanager
def broken(name):
    with pytest.MonkeyPatch.context() as patch:
        for module in MODULES:
            if hasattr(module, name):
                patch.setattr(module, name, FAULTS[name](getattr(module, name)))
        forget()
        try:
            yield
        finally:
            forget()


def test_every_check_fails_when_something_that_it_uses_is_false():
    standing = list(ARGUED)
    for name in FAULTS:
        with broken(name):
            survivors = [theorem for theorem in standing if theorem.check().outcome != "unknown"]
        assert survivors != standing, f"nothing new notices a false {name}"
        standing = survivors
    assert not standing, [theorem.name for theorem in standing]


def test_a_finding_does_not_depend_on_the_checks_before_it(found, monkeypatch):
    monkeypatch.setattr(lemmas, "WORK_LIMIT", lemmas.WORK_LIMIT // 100)
    forget()
    assert {theorem.name: theorem.check() for theorem in reversed(ARGUED)}.items() <= found.items()


def test_every_check_has_a_statement():
    for topic, module in zip(TOPICS, MODULES, strict=False):
        checks = [name for name, value in vars(module).items() if _is_check(value, module)]
        assert checks == [name.replace("-", "_") for name in TOPICS[topic] if BY_NAME[name] in ARGUED]


def _is_check(value, module):
    return isfunction(value) and value.__module__ == module.__name__ and value.__annotations__["return"] is Finding


SECTIONS = {
    "separability": "5.2",
    "learning_rule": "5.2",
    "convergence": "5.3",
    "linear_units": "5.4",
    "descent": "5.4",
    "nonlinear_units": "5.5",
    "xor": "5.5",
    "stochastic_units": "5.6",
    "cover": "5.7",
    "capacity": "5.7",
}


def test_each_theorem_lands_in_its_own_section_of_the_bundled_notes():
    for theorem in THEOREMS:
        offset = Placer(NOTES).place(theorem.terms)
        assert offset is not None, theorem.name
        section = NOTES[: offset + 7].rpartition("\n## ")[2][:3]
        topic = next(topic for topic, table in TOPICS.items() if theorem.name in table)
        assert section == ("5.1" if theorem.name == "energy-only-if-symmetric" else SECTIONS[topic]), theorem.name


def test_no_term_matches_a_formula():
    formulas = re.findall(r"\$\$.+?\$\$|\$.+?\$", re.sub(r"\\(?:text|mathrm)\{.*?\}|\\tanh", "", NOTES), re.DOTALL)
    assert len(formulas) > 300
    for part in (*THEOREMS, *FIGURES):
        assert Placer("\n".join(formulas)).place(part.terms) is None, part.name


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("与门是线性可分的。", ["and-separable"]),
        ("异或问题线性不可分。", ["xor-not-separable"]),
        ("Exclusive-or isn't linearly separable.", ["xor-not-separable"]),
        ("We plot the data and see that they are separable.", []),
        ("梯度下降可能陷入局部极小值。", ["local-minima-exist"]),
    ],
)
def test_terms_find_other_wordings_and_leave_other_sentences_alone(text, names):
    assert [theorem.name for theorem in THEOREMS if Placer(text).place(theorem.terms) is not None] == names
