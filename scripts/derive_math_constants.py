"""Derive the constants and polynomials of the Java math library, and write them as Java.

python -m scripts.derive_math_constants
"""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from mpmath import mp, mpf

PACKAGE = Path(__file__).parents[1] / "graal_py_hsail/replacements/src/graalpy/math"
HEADER = (
    "// Written by scripts/derive_math_constants.py; edit that instead.\npackage graalpy.math;\n"
)

# The words that hold 192 bits of 2/pi beyond those which the largest double turns into whole turns.
TWO_OVER_PI_WORDS = 19
# A rounded comparison or product picks the interval, so arguments can lie a little outside it.
MARGIN = 1.001


@dataclass(frozen=True)
class Polynomial:
    """The interpolant of a function at the Chebyshev nodes, which is close to the minimax one."""

    name: str
    formula: str
    function: Callable[[mpf], mpf]
    low: mpf
    high: mpf
    terms: int

    def coefficients(self) -> list[float]:
        """Constant term first."""
        exact = mp.chebyfit(self.function, [self.low, self.high], self.terms, asc=True)
        return [float(c) for c in exact]

    def relative_error(self, coefficients: list[float]) -> mpf:
        points = [x for x in mp.linspace(self.low, self.high, 200) if x != 0]
        return max(
            abs(mp.fsum(c * x**n for n, c in enumerate(coefficients)) / self.function(x) - 1)
            for x in points
        )

    def java(self) -> Iterator[str]:
        coefficients = self.coefficients()
        bits = float(mp.log(self.relative_error(coefficients), 2))
        yield "/**"
        yield f" * {self.formula}."
        yield f" * Relative error 2^{bits:.1f} on [{float(self.low):.4g}, {float(self.high):.4g}]."
        yield " */"
        yield f"static double {self.name}(double x) {{"
        yield "    double square = x * x;"
        for chain, (*rest, highest) in ("odd", coefficients[1::2]), ("even", coefficients[2::2]):
            yield f"    double {chain} = {highest.hex()};"
            yield from (f"    {chain} = fma({chain}, square, {c.hex()});" for c in reversed(rest))
        yield f"    return fma(fma(even, x, odd), x, {coefficients[0].hex()});"
        yield "}"


def in_square(
    name: str, formula: str, function: Callable[[mpf], mpf], limit: mpf, terms: int
) -> Polynomial:
    """For an even function of r on [-limit, limit], a polynomial in r^2."""
    formula += ", where x = r^2"
    return Polynomial(
        name, formula, lambda x: function(mp.sqrt(x)), 0, (limit * MARGIN) ** 2, terms
    )


def polynomials() -> list[Polynomial]:
    exp_limit = mp.ln2 / 2 * MARGIN
    log_limit = 2 * (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)
    return [
        Polynomial(
            "exp",
            "(e^x - 1 - x - x^2/2) / x^3",
            lambda x: (mp.exp(x) - 1 - x - x**2 / 2) / x**3,
            -exp_limit,
            exp_limit,
            terms=10,
        ),
        in_square(
            "log",
            "(2 atanh(r/2) - r) / r^3",
            lambda r: (2 * mp.atanh(r / 2) - r) / r**3,
            log_limit,
            terms=7,
        ),
        in_square(
            "longLog",
            "(2 atanh(r/2) - r - r^3/12 - r^5/80) / r^7",
            lambda r: (2 * mp.atanh(r / 2) - r - r**3 / 12 - r**5 / 80) / r**7,
            log_limit,
            terms=8,
        ),
        in_square(
            "sin",
            "(sin r - r + r^3/6) / r^5",
            lambda r: (mp.sin(r) - r + r**3 / 6) / r**5,
            mp.pi / 4,
            terms=6,
        ),
        in_square(
            "cos",
            "(cos r - 1 + r^2/2) / r^4",
            lambda r: (mp.cos(r) - 1 + r**2 / 2) / r**4,
            mp.pi / 4,
            terms=6,
        ),
        in_square("asin", "(asin r - r) / r^3", lambda r: (mp.asin(r) - r) / r**3, 0.5, terms=14),
        in_square(
            "atan",
            "(atan r - r) / r^3",
            lambda r: (mp.atan(r) - r) / r**3,
            mp.tan(mp.pi / 8),
            terms=12,
        ),
        Polynomial("cbrt", "The cube root of x", mp.cbrt, mp.sqrt(0.5), mp.sqrt(2), terms=7),
    ]


def doubles(name: str, value: mpf, parts: int = 1) -> Iterator[str]:
    for suffix in ("", "_LO", "_LOWEST")[:parts]:
        yield f"static final double {name}{suffix} = {float(value).hex()};"
        value -= float(value)


def floats(name: str, value: mpf, parts: int = 1, rounding: str = "n") -> Iterator[str]:
    for suffix in ("", "_LO")[:parts]:
        part = float(mp.fadd(value, 0, prec=24, rounding=rounding))
        yield f"static final float FLOAT_{name}{suffix} = {part.hex().replace('0000000p', 'p')}f;"
        value -= part


def constants() -> Iterator[list[str]]:
    root_half = float(mp.sqrt(0.5))
    yield [
        *doubles("LN_2", mp.ln2, parts=2),
        *doubles("LOG2_E", 1 / mp.ln2),
        *doubles("LOG10_E", 1 / mp.ln10, parts=2),
        *doubles("HALF_PI", mp.pi / 2, parts=3),
        *doubles("TWO_OVER_PI", 2 / mp.pi),
        *doubles("TAN_EIGHTH_PI", mp.tan(mp.pi / 8)),
        *doubles("CBRT_2", mp.cbrt(2)),
        *doubles("SIXTH", mpf(1) / 6, parts=2),
        *doubles("TWELFTH", mpf(1) / 12, parts=2),
        *doubles("EIGHTIETH", mpf(1) / 80, parts=2),
        f"static final long SQRT_HALF_BITS = 0x{struct.pack('>d', root_half).hex()}L;",
    ]
    yield [
        *floats("LN_2", mp.ln2),
        *floats("LOG2_E", 1 / mp.ln2),
        # Two positive parts, so that taking zero times pi from -0 leaves -0.
        *floats("PI", mp.pi, parts=2, rounding="d"),
        *floats("ONE_OVER_PI", 1 / mp.pi),
        f"static final int FLOAT_SQRT_HALF_BITS = 0x{struct.pack('>f', root_half).hex()};",
    ]
    words = {n: int(mp.ldexp(2 / mp.pi, 64 * n)) % 2**64 for n in range(1, TWO_OVER_PI_WORDS + 1)}
    yield [
        "/** The digit of 2/pi, in base 2^64, whose weight is 2^(-64 n). */",
        "@graalpy.api.OutOfLine",
        "static long twoOverPiWord(int n) {",
        "    return switch (n) {",
        *(f"        case {n} -> 0x{word:016x}L;" for n, word in words.items()),
        "        default -> 0;",
        "    };",
        "}",
    ]


def java_class(name: str, preamble: str, members: list[list[str]]) -> str:
    paragraphs = [*members, [f"private {name}() {{}}"]]
    body = "\n".join("".join(f"    {line}\n" for line in lines) for lines in paragraphs)
    return f"{HEADER}\n{preamble}\nfinal class {name} {{\n{body}}}\n"


def sources() -> dict[Path, str]:
    """The text of each derived file."""
    with mp.workprec(64 * (TWO_OVER_PI_WORDS + 2)):
        return {
            PACKAGE / "Constants.java": java_class(
                "Constants",
                "/** X_LO is what rounding took from X, and X_LOWEST what it took from X_LO. */",
                list(constants()),
            ),
            PACKAGE / "Polynomials.java": java_class(
                "Polynomials",
                "import static java.lang.Math.fma;\n\n"
                "/** Horner's rule on odd and even terms apart, which halves its latency. */",
                [list(polynomial.java()) for polynomial in polynomials()],
            ),
        }


if __name__ == "__main__":
    for path, text in sources().items():
        path.write_text(text)
