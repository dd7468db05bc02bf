"""Our normal form, and the proofs that end in it.

The invariant that makes it sound: wherever a tree is defined, its normal form has the same value, and none of the
normal form's denominators is zero. A rule that needs more, such as a sign or a range that is not empty, asks the
`Context`, and leaves the expression alone if the answer is not certain.

From the bottom up:

- arithmetic: `polynomials`, `factors`, `conditions`, `elimination`, `rewriting`;
- what is known: `context`, `kinds`;
- each operation's normal form: `functions`, `special`, `sums`, `matrices`, `derivatives`, `probability`;
- integrals, limits and series: `closed_forms`, `limits`, and sympy behind `sympy_bridge`, `_client` and `_server`;
- from trees: `reading`, with `statements`, `standard`, `gradients`, `calculus` and `averages`; `problem` for a goal;
- proving: `search`, with `rules`, `tactics` and `induction`, and `derivations` and `display` for the steps in words.
"""
