"""Numbers with units."""

import subprocess
import sys

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, twins, verdicts

from percproof.latex.units import parse_with_units

# Each holds as first written, and is refuted as second written.
TWINS = [
    r"So $1\text{ km} = «1000¦100»\text{ m}$.",
    r"So $1\,\mathrm{km} = «1000¦1»$ metres.",
    r"So $2 \text{ eV} = «3.2¦3.4» \times 10^{-19} \text{ J}$.",
    r"So $1\text{ m} + 20\text{ cm} = «120¦21»\text{ cm}$.",
    r"So $10\text{ A} \times 2\text{ V} = 20\text{ «W¦kW»}$.",
    r"So $72\text{ km/h} = «20¦72»\text{ m/s}$.",
    r"So $36\,\frac{\text{km}}{\text{h}} = «10¦12»\,\mathrm{m\,s^{-1}}$.",
    r"So $\frac{10\text{ m}}{2\text{ s}} = «5¦20»\text{ m}/\text{s}$.",
    r"So $2\text{ kg} \cdot 3\text{ m/s}^2 = «6¦18»\text{ N}$.",
    r"So $(2\,\mathrm{kg})(9.8\,\mathrm{m/s^2})(5\,\mathrm{m}) = 98\,\mathrm{«J¦kJ»}$.",
    r"So $(3\text{ m})^2 = «90000¦900»\text{ cm}^2$.",
    r"So $\sqrt{9\text{ m}^2} = «300¦30»\text{ cm}$.",
    r"So $1/2\text{ hour} = «30¦50»\text{ minutes}$.",
    r"So $5\,\mu\text{m} = «0.005¦0.05»\text{ mm}$.",
    r"So $2\,\text{k}\Omega = «2000¦200»\,\Omega$.",
    r"So $1\text{ mile} = «1.609¦1.906»\text{ km}$.",
    r"So $1\text{ KiB} = «8192¦1024»\text{ bits}$.",
    r"So $2\text{ L} = «2000¦200»\text{ cm}^3$.",
    r"So $-3\text{ km} = «-¦»3000\text{ m}$.",
    r"So $20^\circ\text{C} + 5^\circ\text{C} = «25¦26»^\circ\text{C}$.",
    r"So $1\text{ km} «>¦<» 900\text{ m}$.",
    r"So $10 \times 2 = «20¦30»\text{ W}$.",
    r"So $24 \times 60 = «1440¦1240»$ minutes.",
    r"So $2 \times 3 = «6¦7»$ kg.",
    r"Let $d = 20$ m and $v = 4$ m/s. Then $d/v = «5¦7»$ s.",
    r"可得 $3\text{千米} = «3000¦300»\text{米}$。",
    r"Then $\mathrm{A} + \mathrm{A} = «2¦3»\mathrm{A}$.",
]
# Each may be right, and may be wrong.
OPEN = [
    r"It draws $10 \times 2 = 20 \text{ kW}$.",
    r"It draws $10 \times 2 = 20$ kW.",
    r"It draws $10 \times 2 = 20$ kilowatts.",
    r"It draws $1000 \times 2 = 2$ kW.",
    r"It takes $2 \times 3600 = 2$ hours.",
    r"There are $2000 \times 3000 = 6$ million.",
    r"Let $d = 20$ cm and $v = 4$ m/s. Then $d/v = 5$ s.",
    r"So $1\text{ h} + 20\text{ min} = 21$.",
    r"So $2\text{ h} \times 60 = 120\text{ min}$.",
    r"So $1\text{ GB} = 1024\text{ MB}$.",
    r"So $1\text{ year} = 365\text{ days}$.",
    r"So $1\text{ mile} = 1609\text{ m}$.",
    r"So $0^\circ\text{C} = 273.15\text{ K}$.",
]
OTHER_DIMENSIONS = [
    r"So $1\text{ km} = 1000\text{ s}$.",
    r"So $10\text{ A} \times 2\text{ V} = 20\text{ J}$.",
    r"So $3\text{ m} \times 2\text{ m} = 6\text{ m}$.",
    r"So $\sin(30\text{ m}) = 2\text{ m}$.",
    r"So $5\text{ m} + 3\text{ s} = 8\text{ m}$.",
]


@pytest.fixture(scope="module")
def results():
    return check_texts([*(text for pair in TWINS for text in twins(pair)), *OPEN, *OTHER_DIMENSIONS])


@pytest.mark.parametrize("pair", TWINS)
def test_a_right_conversion_holds_and_a_wrong_one_is_refuted(results, pair):
    true, false = (results[text][-1].verdict for text in twins(pair))
    assert true in CONFIRMED
    assert false == "refuted"


@pytest.mark.parametrize("text", OPEN)
def test_an_unknown_scale_settles_nothing(results, text):
    assert results[text]
    assert not verdicts(results[text]) & (CONFIRMED | FLAGGED)


@pytest.mark.parametrize("text", OTHER_DIMENSIONS)
def test_a_wrong_dimension_is_named(results, text):
    [result] = results[text]
    assert result.verdict == "unread"
    assert "units" in result.message


@pytest.mark.parametrize("unit", ["m**2", "__import__", "m*9**9**9", "apples"])
def test_only_listed_names_are_units(unit):
    clauses = parse_with_units(rf"1 + 1 = 2\text{{ {unit}}}")
    assert not any(side.has("quantity") for clause in clauses for side in clause.sides)


@pytest.mark.parametrize(("text", "is_loaded"), [("So $1 + 1 = 2$.", False), ("So $1 + 1 = 2$ km.", True)])
def test_pint_is_loaded_only_for_a_unit(text, is_loaded):
    code = "import sys; from checking import check_texts; check_texts(sys.argv[1:]); print('pint' in sys.modules)"
    script = f"import sys; sys.path[:0] = {sys.path!r}; {code}"
    assert subprocess.check_output([sys.executable, "-c", script, text], text=True).strip() == str(is_loaded)
