"""Arguments for the math routines, with weight on those that are hard to get right."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from mpmath import mp
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

Doubles = NDArray[np.float64]

LN_2 = math.log(2)
TAN_EIGHTH_PI = math.tan(math.pi / 8)


def step(x: ArrayLike, ulps: ArrayLike) -> Doubles:
    """The doubles so many places further from zero."""
    bits = np.asarray(x, np.float64).view(np.int64) + np.asarray(ulps, np.int64)
    return bits.view(np.float64)


def both_signs(x: ArrayLike) -> Doubles:
    return np.concatenate([x, np.negative(x)])


@cache
def nearest_to_right_angles() -> Doubles:
    """For each exponent, a double that is extremely close to a multiple of pi/2.

    Its mantissa is the last denominator below 2^53 in the continued fraction of 2^exponent 2/pi.
    """
    one = 1 << 1400
    with mp.workprec(1500):
        two_over_pi = int(2 / mp.pi * one)
    hardest = []
    for exponent in range(-52, 972):
        a, b = one << 52, (two_over_pi << exponent + 52) % (one << 52)
        previous, denominator = 0, 1
        while (following := a // b * denominator + previous) < 1 << 53:
            a, b, previous, denominator = b, a % b, denominator, following
        hardest.append(math.ldexp(denominator, exponent))
    return np.array(hardest)


def seams(name: str) -> Doubles:
    """Where a routine of one argument changes its formula, or its argument or result a binade."""
    powers = 2.0 ** np.arange(-60, 11)
    match name:
        case "sin" | "cos" | "tan":
            eighths = np.concatenate([np.arange(1, 65), 10 ** np.arange(2, 10) + 1]) * math.pi / 4
            return both_signs([*powers, *eighths, math.pi / 6, math.pi / 3, 2.0**32])
        case "asin" | "acos":
            return both_signs([*powers[powers <= 1], *np.sin([0.25, 0.5, 1]), *np.cos([0.5, 1, 2])])
        case "atan":
            return both_signs([*powers, *1 / powers, TAN_EIGHTH_PI, 1 / TAN_EIGHTH_PI, 2.0**100])
        case "exp" | "expm1" | "sinh" | "cosh" | "tanh":
            halvings = [
                *np.arange(0.25, 8, 0.25),
                *np.arange(8.5, 1076, 11),
                1022,
                1024,
                1025,
                1075,
            ]
            return both_signs([*powers, *np.multiply(halvings, LN_2), 22, 40])
        case "log" | "log10" | "cbrt":
            binades = 2.0 ** np.array([*range(-8, 9), *range(-1022, 1023, 73), -1050, 1023])
            return np.concatenate([binades, binades * math.sqrt(2), 10.0 ** np.arange(23)])
        case "log1p":
            shifted = np.outer([1, math.sqrt(2)], 2.0 ** np.arange(-8, 60)).ravel() - 1
            return np.concatenate([powers, -powers[powers < 1], shifted[shifted != 0]])
    raise ValueError(f"{name} is not a routine of one argument")


class Sampler:
    """Draws the same number of arguments from each of the families that suit a routine."""

    def __init__(self, random: Generator, count: int) -> None:
        self.random = random
        self.count = count

    def uniform(self, low: float, high: float) -> Doubles:
        return self.random.uniform(low, high, self.count)

    def whole(self, low: int, high: int) -> Doubles:
        return np.floor(self.uniform(low, high))

    def binades(self, low: int = -1074, high: int = 1024) -> Doubles:
        """Every binade from 2^low to 2^high is as likely as any other."""
        return np.ldexp(self.uniform(1, 2), self.random.integers(low, high, self.count))

    def signed(self, x: Doubles) -> Doubles:
        return np.where(self.uniform(0, 1) < 0.5, x, -x)

    def near(self, points: ArrayLike) -> Doubles:
        """From no ulps away to a thousandth of the value."""
        distance = self.signed(self.binades(-2, 42)).astype(np.int64)
        centres = self.random.choice(np.asarray(points), self.count)
        return step(centres, np.maximum(distance, -np.abs(centres).view(np.int64)))

    def unary(self, name: str) -> list[Doubles]:
        anywhere, near_seams = self.signed(self.binades()), self.near(seams(name))
        moderate = self.signed(self.binades(-55, 6))
        match name:
            case "sin" | "cos" | "tan":
                hardest = np.resize(self.random.permutation(nearest_to_right_angles()), self.count)
                return [anywhere, near_seams, hardest, self.uniform(-7, 7), self.binades(-30, 40)]
            case "asin" | "acos":
                near_one = self.signed(1 - self.binades(-53, -1))
                tiny, small = self.signed(self.binades(high=0)), self.signed(self.binades(-55, 0))
                return [tiny, small, np.clip(near_seams, -1, 1), near_one, self.uniform(-1, 1)]
            case "atan" | "cbrt":
                return [anywhere, near_seams, moderate, self.uniform(-4, 4), self.binades(0, 60)]
            case "exp" | "expm1" | "sinh" | "cosh" | "tanh":
                small = self.signed(self.binades(high=0))
                return [small, near_seams, moderate, self.uniform(-2, 2), self.uniform(-746, 711)]
            case "log" | "log10":
                near_one = 1 + self.signed(self.binades(-53, -1))
                subnormal = self.binades(high=-1022)
                return [abs(anywhere), near_seams, near_one, self.uniform(0.25, 4), subnormal]
        small, near_pole = self.signed(self.binades(-60, 0)), self.binades(-53, -1) - 1
        return [abs(anywhere), near_seams, small, near_pole, self.uniform(-1, 3)]

    def atan2(self) -> list[tuple[Doubles, Doubles]]:
        x = self.signed(self.binades(-1000, 1000))
        return [
            (self.signed(self.binades()), self.signed(self.binades())),
            (self.uniform(-1, 1), self.uniform(-1, 1)),
            (x * self.near(both_signs([1, TAN_EIGHTH_PI, 1 / TAN_EIGHTH_PI])), x),
            (x * self.signed(self.binades(-60, 20)), x),
            (self.binades(-1074, -1000), self.binades(-60, 10)),
        ]

    def pow(self) -> list[tuple[Doubles, Doubles]]:
        def reaching(x: Doubles, low: float, high: float) -> tuple[Doubles, Doubles]:
            return x, self.uniform(low, high) / np.log(x)

        return [
            reaching(self.binades(), -746, 710),
            reaching(self.uniform(0.5, 2), -746, 710),
            reaching(1 + self.signed(self.binades(-52, -1)), -746, 710),
            (self.uniform(0, 50), self.uniform(-3, 3)),
            (self.uniform(-30, 0), self.whole(-150, 150)),
        ]

    def hypot(self) -> list[tuple[Doubles, Doubles]]:
        x = self.signed(self.binades())
        return [
            (x, self.signed(self.binades())),
            (x, x * self.binades(-30, 0)),
            (self.uniform(-1, 1), self.uniform(-1, 1)),
            (self.binades(1020, 1024), self.binades(1020, 1024)),
            (self.binades(-1074, -1018), self.binades(-1074, -1018)),
        ]

    def remainder(self) -> list[tuple[Doubles, Doubles]]:
        short = self.whole(1, 1000) * 2.0 ** self.whole(-1074, 990)
        return [
            (self.signed(self.binades()), self.signed(self.binades())),
            (self.uniform(-100, 100), self.uniform(-3, 3)),
            (short * self.whole(-1000, 1000) / 2, short),
            (self.binades(1020, 1024), self.binades(1020, 1024)),
            (self.binades(-1074, -1018), self.binades(-1074, -1018)),
        ]


def arguments(name: str, count: int) -> list[Doubles]:
    """At least count values for each parameter of a routine, the same on every run."""
    sampler = Sampler(np.random.default_rng(0), math.ceil(count / 5))
    binary: dict[str, Callable[[], list[tuple[Doubles, Doubles]]]] = {
        "atan2": sampler.atan2,
        "pow": sampler.pow,
        "hypot": sampler.hypot,
        "IEEEremainder": sampler.remainder,
    }
    if name in binary:
        return [np.concatenate(column) for column in zip(*binary[name](), strict=True)]
    return [np.concatenate(sampler.unary(name))]


def floats(count: int) -> NDArray[np.float32]:
    """Evenly spread bit patterns of both signs, from the smallest float to the largest."""
    largest = np.finfo(np.float32).max.view(np.int32)
    positive = np.linspace(1, largest, count // 2).astype(np.int32).view(np.float32)
    return np.concatenate([positive, -positive])
