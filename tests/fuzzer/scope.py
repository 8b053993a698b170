"""Holds what the generator knows at a point of a program."""

import random
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count

from tests.fuzzer.tree import node

INTEGERS = ("int", "long", "byte", "short", "char")
FLOATS = ("float", "double")
PRIMITIVES = (*INTEGERS, *FLOATS, "boolean")
BOXES = {type: type.title() for type in PRIMITIVES} | {"int": "Integer", "char": "Character"}
UNBOXED = {box: type for type, box in BOXES.items()}
NAME = "$Name$"  # Stands for the class's name.
# A program may also be "uniform", which keeps all its work-items on the same path.
FEATURES = (
    *("narrow", "floats", "branches", "switches", "calls", "recursion", "new arrays", "matrices"),
    *("objects", "throw", "catch"),
)
MAX_TRIPS = 120  # How often one work-item may run a statement.
SLOTS = 8  # The elements that a work-item owns in an output array.


class Access(Enum):
    """Says how an array may be used without a race."""

    READ = auto()  # Shared, and never written.
    BLOCKED = auto()  # A work-item owns SLOTS neighbours.
    STRIDED = auto()  # A work-item owns every n-th element.
    PRIVATE = auto()


@dataclass(frozen=True)
class Scalar:
    """A variable that is no array. If it stays near zero, `high` is about its largest value."""

    name: str
    type: str
    assignable: bool = True
    high: int | None = None


@dataclass(frozen=True)
class Array:
    name: str
    element: str
    access: Access
    shortest: int
    longest: int


@dataclass(frozen=True)
class Method:
    """A method that takes Scalars and Arrays. A Scalar with `high` must get a small value."""

    name: str
    result: str
    parameters: tuple
    trips: int


@dataclass(frozen=True)
class Forms:
    """The makers that a feature adds, with their weights. A maker gives None if it cannot serve."""

    primitives: dict = field(default_factory=dict)  # Of expressions that have a primitive type.
    references: dict = field(default_factory=dict)
    statements: dict = field(default_factory=dict)

    def __or__(self, other):
        return Forms(*(vars(self)[name] | makers for name, makers in vars(other).items()))


@dataclass
class Program:
    """One case in the making. Each has its own features, so that rare mixes get their turn."""

    random: random.Random
    features: frozenset
    risk: float  # The chance that an operation is not kept from throwing.
    range: int
    width: int
    methods: list = field(default_factory=list)
    virtuals: list = field(default_factory=list)
    fields: list = field(default_factory=list)
    forms: Forms = field(default_factory=Forms)
    references: list = field(default_factory=list)  # The types that variables may have.
    interfaces: dict = field(default_factory=dict)  # The functional ones, by their types.
    imports: list = field(default_factory=list)
    members: list = field(default_factory=list)  # Those of the class that follow the kernel.
    shared: list = field(default_factory=list)  # The fields of the class `Shared`.
    publications: list = field(default_factory=list)  # What the last work-item does with them.
    intact: list = field(default_factory=list)  # The arguments that are neither null nor short.
    hit_type: str = "int"  # That of the elements of `hits`, which all work-items update.
    serials: count = field(default_factory=count)
    most_trips: int = 1  # In the method being generated.

    def support(self, **members):
        """Add members to the class, each of which appears only if something mentions its name."""
        known = {member.needed_by for member in self.members}
        self.members += [node(text, needed_by=n) for n, text in members.items() if n not in known]

    @property
    def types(self):
        types = ["int", "int", "int", "long", "boolean"]
        types += INTEGERS[2:] if "narrow" in self.features else ()
        return types + (list(FLOATS * 2) if "floats" in self.features else [])


@dataclass(frozen=True)
class Scope:
    program: Program
    scalars: tuple = ()
    arrays: tuple = ()
    result: str | None = "void"  # None in a lambda, whose statements the reducer may move out.
    loops: tuple = ()  # Their labels.
    trips: int = 1
    catching: bool = False

    @property
    def random(self):
        return self.program.random

    def has(self, feature):
        return feature in self.program.features

    def chance(self, probability):
        return self.random.random() < probability

    def risky(self):
        return self.chance(self.program.risk + 0.25 * self.catching)

    def pick(self, *options):
        return self.random.choice(options)

    def any_type(self):
        return self.pick(*self.program.types)

    def name(self, prefix):
        return f"{prefix}{next(self.program.serials)}"

    def knows(self, name):
        return any(scalar.name == name for scalar in self.scalars)

    def affords(self, trips):
        return self.trips * trips <= MAX_TRIPS

    def repeated(self, trips):
        self.program.most_trips = max(self.program.most_trips, self.trips * trips)
        return replace(self, trips=self.trips * max(trips, 1))

    def plus(self, *variables):
        scalars = tuple(v for v in variables if isinstance(v, Scalar))
        arrays = tuple(v for v in variables if isinstance(v, Array))
        return replace(self, scalars=self.scalars + scalars, arrays=self.arrays + arrays)

    def first_of(self, makers, *arguments):
        """Try the makers, a dict of their weights, in random order until one gives something."""
        makers = dict(makers)
        while True:
            (maker,) = self.random.choices(list(makers), list(makers.values()))
            if made := maker(self, *arguments):
                return made
            del makers[maker]
