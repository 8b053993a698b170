"""Makes a whole case, as tests/support/oracle.py describes one, and the options to try it with."""

import random
from dataclasses import dataclass, replace

from graal_py_hotspot_hsail.compiler.pipeline import PHASES_BY_NAME
from graal_py_hotspot_hsail.memory.config import OOP_ENCODINGS
from tests.fuzzer.boxes import boxes, generics
from tests.fuzzer.expressions import CLASSES, as_long, expression
from tests.fuzzer.functions import functions
from tests.fuzzer.scope import (
    FEATURES,
    NAME,
    SLOTS,
    Access,
    Array,
    Method,
    Program,
    Scalar,
    Scope,
)
from tests.fuzzer.sharing import atomics, statics, with_publication
from tests.fuzzer.statements import declare, statements
from tests.fuzzer.strings import strings
from tests.fuzzer.tree import Node, commas, node, statement

_SUPERCLASSES = dict(zip(CLASSES, (None, "Base", "Middle", "Base"), strict=True))
# In order: a cell can hold a box or a string, and a function can take any of these.
_EXTENSIONS = {"boxes": boxes, "strings": strings, "generics": generics, "lambdas": functions}
_EXTENSIONS |= {"atomics": atomics, "statics": statics}
_SUPPORT = {
    "noise": """
static long noise(long x) {
x = (x + 1) * 0x9e3779b97f4a7c15L;
x = (x ^ x >>> 29) * 0xbf58476d1ce4e5b9L;
return x >> (x >>> 20);
}
""",
    "real": """
static double real(long x) {
double[] odd = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, 1e-40, 1e-310, -3e9, 1e19};
return noise(x) % 16 == 3 ? odd[(int) (x % odd.length)] : noise(x) % 4096 / 10.0;
}
""",
    "Problem": """
static class Problem extends RuntimeException {
int code;

Problem(int code) {
super("problem");
this.code = code;
}
}
""",
}


@dataclass(frozen=True)
class Sample:
    seed: int
    tree: Node
    options: dict


def generate(seed):
    rng = random.Random(seed)
    share = rng.choice((0.1, 0.1, 0.3, 0.6))
    features = {f for f in FEATURES if rng.random() < (0.65 if f in FEATURES[:3] else share)}
    share = rng.choice((0, 0.3, 0.5, 0.8))
    features |= {feature for feature in _EXTENSIONS if rng.random() < share}
    features |= {"boxes"} if features & {"lambdas", "generics"} else set()
    risk, width = rng.choice((0, 0.01, 0.04, 0.1, 0.2)), rng.choice((1, 3, 5, 8, 16))
    size = rng.choice((1, 7, 32, 37, 64, 70))
    if rng.random() < 0.25:  # A matrix, whose rows can fill gangs of lanes and be cut into tiles.
        features &= {"narrow", "floats", "branches", "calls"}
        size, width = rng.choice(((32, 4), (64, 16), (96, 48), (256, 64), (200, 50)))
        if rng.random() < 0.6:
            features, risk = features - {"branches"} | {"uniform"}, 0
    scope = Scope(Program(rng, frozenset(features), risk, size, width))
    return Sample(seed, _case(scope), _options(rng))


def _options(rng):
    choices = {
        "inline_everything": False,
        "compressed_oops": rng.choice(list(OOP_ENCODINGS)),
        "max_registers": rng.choice((16, 17, 20, 24, 33)),
        "disable": [name for name in PHASES_BY_NAME if rng.random() < 0.25],
    }
    options = {name: value for name, value in choices.items() if rng.random() < 0.25}
    return options | ({"specialize": "always"} if rng.random() < 0.5 else {})


def _case(scope):
    program = scope.program
    members = _classes(scope) if scope.has("objects") else []
    for feature, extend in _EXTENSIONS.items():
        if scope.has(feature):
            program.forms |= extend(scope)
    arrays, setup = _arguments(scope)
    table = Array("TABLE", "int", Access.READ, 5, 5)
    members.append(node("static final int[] TABLE = {3, -1, 0, 1 << 31, 7};\n", needed_by="TABLE"))
    scope = scope.plus(*[table] * scope.chance(0.1))
    if scope.has("calls") or scope.has("recursion"):
        members += [_helper(scope, arrays) for _ in range(scope.random.randint(1, 3))]
    scalars = [Scalar(scope.name("p"), scope.any_type()) for _ in range(2)]
    small = {"n": scope.program.range, "w": scope.program.width, "m": scope.pick(0, 1, 4, 7, 13)}
    values = {s.name: _datum(s.type, scope.random.randrange(999)) for s in scalars} | small
    scalars += [Scalar(name, "int", False, high) for name, high in small.items()]
    types = {s.name: s.type for s in scalars} | {a.name: f"{a.element}[]" for a in arrays}
    types |= {"rows": "int[][]", "grid": "double[][]"}
    types |= {"hits": f"{program.hit_type}[]", "totals": "long[]"}
    values["hits"] = f"new {program.hit_type}[] {{1, 0, 127, 0, 0, 64, 93, 5}}"
    values["totals"] = f"new long[{len(program.publications)}]"
    parameters = [node(f"{type} {name}, ", needed_by=name) for name, type in types.items()]
    arguments = [node(f"{values.get(name, name)}, ", needed_by=name) for name in types]
    kernel = with_publication(scope, _kernel(scope.plus(*scalars, *arrays)))
    program.support(**_SUPPORT)
    imports = sorted(set(program.imports))
    return node(
        f"""#public class {NAME} {{
public static final int RANGE = {scope.program.range};
#
public static void run(#int gid) {{
#}}

public static Object[] args() {{
#return new Object[] {{#}};
}}
#}}
""",
        [node(f"import {name};\n", needed_by=name.rpartition(".")[2]) for name in imports],
        members,
        parameters,
        kernel,
        setup,
        arguments,
        program.members,
    )


def _kernel(scope):
    last, width = scope.program.range - 1, scope.program.width
    body = [
        node("int row = gid / w;\n", needed_by="row"),
        node("int col = gid % w;\n", needed_by="col"),
    ]
    highs = {"row": last // width, "col": width - 1, "gid": last}
    scope = scope.plus(*(Scalar(name, "int", False, high) for name, high in highs.items()))
    for _ in range(scope.pick(2, 3, 4, 10)):
        declaration, variable = declare(scope)
        body.append(declaration)
        scope = scope.plus(variable)
    made, scope = statements(scope, scope.pick(3, 5, 8, 12, 20))
    outcomes = [s for s in scope.scalars if s.name.startswith("v")]
    values = [as_long(scope, node(scalar.name, type=scalar.type)) for scalar in outcomes]
    for number, value in enumerate(filter(None, values)):  # So that no variable is dead.
        made.append(statement(f"out[{number % SLOTS} * n + gid] += #;", value))
    return [*body, *made]


def _datum(type, index):
    forms = {"boolean": "noise({}) % 3 == 0", "float": "(float) real({})", "double": "real({})"}
    return forms.get(type, f"({type}) noise({{}})").format(index)


def _arguments(scope):
    """Return the arrays, some aliased and some too short, and the statements that fill them."""
    size, arrays = scope.program.range, []
    out = Array("out", "long", Access.STRIDED, size * SLOTS, size * SLOTS)
    setup = [node(f"long[] out = new long[RANGE * {SLOTS}];\n", needed_by="out")]
    for written in (False, False, False, False, True, True, True):
        name, type = scope.name("a"), scope.any_type()
        access = scope.pick(Access.BLOCKED, Access.STRIDED) if written else Access.READ
        length = (
            size * SLOTS if written else scope.pick(4, 9, 16, size, size + 40, size * 17 + 1300)
        )
        array = Array(name, type, access, length, length)
        if scope.risky():
            length = scope.pick(length - 1, length - 3, length // 2, 0)
        value = f"new {type}[{max(length, 0)}]"
        fill = _datum(type, f"k + {scope.random.randrange(999)}")
        fill = f"for (int k = 0; k < {name}.length; k++) {name}[k] = {fill};\n"
        twins = [other for other in arrays if other.access is access]
        if twins and scope.chance(0.4):
            twin = scope.pick(*twins)
            array = replace(twin, name=name)
            copy = f"{twin.name} == null ? null : {twin.name}.clone()"
            value, fill = twin.name if scope.chance(0.7) else copy, ""
        elif scope.risky() and scope.chance(0.3):
            value, fill = "null", ""
        arrays.append(array)
        if value == f"new {type}[{array.longest}]":
            scope.program.intact.append(array)
        setup.append(node(f"{array.element}[] {name} = {value};\n{fill}", needed_by=name))
    rows = "for (int k = 0; k < RANGE; k++) rows[k] = new int[3 + k % 4];"
    grid = "{{1, 2, 0.5}, {-0.0, 4, 1e30, 7}, {real(1), real(2), real(3), 8, 9, 10}}"
    setup.append(node(f"int[][] rows = new int[RANGE][];\n{rows}\n", needed_by="rows"))
    setup.append(node(f"double[][] grid = {grid};\n", needed_by="grid"))
    scope.program.intact.append(out)
    return [*arrays, out], setup


def _body(scope, parameters, result, size):
    """Make a method's body, and leave its trips in the program's `most_trips`."""
    scope.program.most_trips = 1
    made, scope = statements(replace(scope.plus(*parameters), result=result), size)
    if result != "void":
        made.append(node("return #;\n", expression(scope, result)))
    return made


def _declarations(parameters):
    return commas(
        f"{p.element}[] {p.name}" if isinstance(p, Array) else f"{p.type} {p.name}"
        for p in parameters
    )


def _helper(scope, arrays):
    program, name = scope.program, scope.name("f")
    types = program.types + ["Base"] * 3 * scope.has("objects") + program.references
    result = scope.pick(*program.types, "void", "void")
    parameters = [Scalar(scope.name("p"), scope.pick(*types)) for _ in range(scope.pick(1, 2, 5))]
    if result == "void" or scope.chance(0.5):
        parameters += [replace(a, name=scope.name("p")) for a in scope.random.sample(arrays, 2)]
        parameters += [Scalar("n", "int", False), Scalar("gid", "int", False, program.range - 1)]
    if not (scope.has("recursion") and scope.chance(0.7)):
        body = _body(scope, parameters, result, scope.pick(0, 2, 4))
        trips = program.most_trips
    else:
        depth = Scalar(scope.name("p"), "int", False, 3)
        again = f"{name}({', '.join(p.name for p in parameters)}, {depth.name} - 1)"
        parameters.append(depth)
        if result != "void":
            parameters.insert(0, kept := Scalar(scope.name("p"), result))
            again = f"{kept.name} = {again.replace('(', f'({kept.name}, ')}"
        body = _body(replace(scope, trips=8), parameters, result, scope.pick(1, 3))
        body.insert(scope.pick(0, -1), statement(f"if ({depth.name} > 0) {again};"))
        trips = max(program.most_trips // 2, 4)
    program.methods.append(Method(name, result, tuple(parameters), trips))
    template = f"\nstatic {result} {name}(#) {{\n#}}\n"
    return node(template, _declarations(parameters), body, needed_by=name)


def _classes(scope):
    program = scope.program
    program.fields += [(c, scope.name("g"), scope.any_type()) for c in ("Base",) * 3 + CLASSES[1:]]
    members = {name: [] for name in ("Face", *CLASSES)}
    plain = replace(scope, trips=20)
    for holder, name, type in program.fields:
        members[holder].append(node(f"{type} {name};\n", needed_by=name))
    members["Base"].append(node("Base next;\n", needed_by="next"))
    follow = "\nBase follow() {\nreturn next == null ? this : next;\n}\n"
    members["Base"].append(node(follow, needed_by="follow"))
    for holder, superclass in _SUPERCLASSES.items():
        seeded = plain.plus(Scalar("seed", "int", False))
        body = ["super(seed + 1);\n"] if superclass else []
        for _, name, type in [f for f in program.fields if f[0] == holder]:
            body.append(node(f"{name} = #;\n", expression(seeded, type, 1), needed_by=name))
        members[holder].append(node(f"\n{holder}(int seed) {{\n#}}\n", body))
    for _ in range(2):
        name, result, trips = scope.name("f"), scope.any_type(), 1
        parameters = (Scalar(scope.name("p"), scope.any_type()),)
        head = f"{result} {name}({parameters[0].type} {parameters[0].name})"
        members["Face"].append(node(f"{head};\n", needed_by=name))
        for holder in [c for c in CLASSES if c == "Base" or scope.chance(0.5)]:
            inside = plain.plus(Scalar("((Base) this)", "Base", False))
            body = _body(inside, parameters, result, scope.pick(0, 1, 2))
            trips = max(trips, program.most_trips // plain.trips)
            members[holder].append(node(f"\npublic {head} {{\n#}}\n", body, needed_by=name))
        program.virtuals.append(Method(name, result, parameters, trips))
    heads = {"Face": "interface Face", "Base": "static class Base implements Face"}
    heads |= {c: f"static class {c} extends {s}" for c, s in _SUPERCLASSES.items() if s}
    return [node(f"\n{head} {{\n#}}\n", members[c], needed_by=c) for c, head in heads.items()]
