"""A report that is built by hand, so that the pages can be tested without the engines."""

from msgspec.structs import replace

from percproof.documents.reading import read_text
from percproof.evidence import Witness
from percproof.results import Assumption, CheckedFile, Fix, Illustration, Result

NOTES = r"""# Squares

Let $s = (a+b)^2$.

$$s = a^2 + ab + b^2 \geq 2ab$$

Hence $s - b^2 = a(a+b)$.

# 范数

因此 $|x| \geq 0$, and $2 + 2 = 4$??

No square is negative.
"""

HOSTILE = r"""# <img src=x onerror=alert(1)>

<script>alert(2)</script> [click](javascript:alert(3)) ![remote](https://example.org/pixel.png) <iframe src=x></iframe>

$\text{<img src=x onerror=alert(4)>} = 1$ and $\href{javascript:alert(5)}{x} = x$

$$\text{&#x3c;/math&#x3e;&#x3c;img src=x onerror=alert(6)&#x3e;} = \style{position:fixed}{y}$$

$$\text{</math><img src=x onerror=alert(7)>} = \color{red" onclick="alert(8)}{y}$$

[a $z = 1$ link](https://example.org/ "$w = 2$ \" onmouseover=\"alert(9)")
"""


def step(document, text, verdict, **details):
    start = document.text.index(text)
    first, last = document.locate(start), document.locate(start + len(text))
    place = (first.line, last.line, first.column, last.column, first.cell, (start, start + len(text)))
    return Result(f"{document.path}:{first.line}:{first.column}", document.path, *place, text, verdict, **details)


def plot(figure):
    figure.subplots().plot([0, 1, 4], marker="o")


def sample(path="notes.md"):
    document = read_text(NOTES, path)
    definition = step(document, "s = (a+b)^2", "given")
    slip = step(
        document,
        "s = a^2 + ab + b^2",
        "refuted",
        message="the two sides differ",
        witness=Witness({"a": "1", "b": "1"}, "4", "3"),
        fix=Fix("double the product $ab$", "s = a^2 + ab + b^2", "s = a^2 + 2ab + b^2"),
        assumptions=(Assumption("$a$ is real", "default"),),
        symbols={"s": "the square of the sum"},
        rests_on=(definition.id,),
    )
    bound = step(document, r"a^2 + ab + b^2 \geq 2ab", "proved", method="z3", rests_on=(slip.id,))
    sequel = step(document, "s - b^2 = a(a+b)", "qualified", message="it repeats the slip", caused_by=slip.id)
    norm = step(document, r"|x| \geq 0", "tested", method="random cases", cases=120, rests_on=(definition.id,))
    doubt = step(document, "2 + 2 = 4", "proved", doubted=True)
    answer = replace(doubt, id=f"{path}:11:sums", source="subject", text="Addition is associative.")
    aside = replace(step(document, "No square", "proved"), source="subject", text="$x^2$ is never below zero.")
    results = (definition, slip, bound, sequel, norm, doubt, answer, aside)
    return CheckedFile(document, results, (Illustration("parabola", "The curve $x^2$.", 13, None, plot),))


def hostile(path="<img src=x onerror=alert(10)>.md"):
    document = read_text(HOSTILE, path)
    attack = "<img src=x onerror=alert(11)> [x](javascript:alert(12)) | `"
    details = {"message": attack, "witness": Witness({attack: attack}, attack), "fix": Fix(attack, attack, attack)}
    formulas = [piece.tex for piece in document.pieces if hasattr(piece, "tex")]
    return CheckedFile(document, tuple(step(document, tex, "refuted", **details) for tex in formulas))
