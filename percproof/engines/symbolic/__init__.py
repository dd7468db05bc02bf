"""Our normal form, and the proofs that end in it.

The invariant that makes it sound: wherever a tree is defined, its normal form has the same value, and none of the
normal form's denominators is zero. A rule that needs more, such as a sign or a range that is not empty, asks the
`Context`, and leaves the expression alone if the answer is not certain.
"""
