"""Makes random uses of strings, in Latin-1 and beyond it. `clip` bounds their lengths."""

from tests.fuzzer.expressions import operand
from tests.fuzzer.scope import BOXES, FLOATS, Forms
from tests.fuzzer.tree import node

_LITERALS = ("", "a", "Aa", "BB", " ab a ", "-12", r"caf\u00e9", r"\u03a9a", r"b\ud83d\ude00")
_SUPPORT = {
    "clip": """
static String clip(String s) {
return s.length() > 24 ? s.substring(s.length() - 20) : s;
}
""",
    "tail": """
static String tail(String s, int k) {
return s.substring((k >>> 1) % (s.length() + 1));
}
""",
    "letter": """
static char letter(String s, int k) {
return s.isEmpty() ? '?' : s.charAt((k >>> 1) % s.length());
}
""",
}
# By result: templates, with the types of their holes. A hole of ANY takes whatever can be printed.
_ANY = "any"
_ROUTINES = {
    "String": [
        ('clip("" + # + #)', _ANY, _ANY),
        ('clip(# + ":" + # + #)', "String", _ANY, _ANY),
        ("clip(#.concat(#))", "String", "String"),
        ("clip(#.repeat(# & 3))", "String", "int"),
        ("clip(new StringBuilder(#).append(#).reverse().toString())", "String", _ANY),
        ("String.valueOf(#)", _ANY),
        ("Integer.toHexString(#)", "int"),
        ("new String(new char[] {#, #})", "char", "char"),
        ("tail(#, #)", "String", "int"),
        ("#.replace('a', #)", "String", "char"),
        ("#.trim()", "String"),
    ],
    "int": [
        ("#.length()", "String"),
        ("#.hashCode()", "String"),
        ("#.indexOf(#)", "String", "char"),
        ("#.indexOf(#)", "String", "String"),
        ("#.compareTo(#)", "String", "String"),
        ("((int) letter(#, #))", "String", "int"),
        ('((int) switch (#) { case "Aa" -> 1; case "BB", "" -> 2; default -> 3; })', "String"),
    ],
    "char": [("letter(#, #)", "String", "int")],
    "boolean": [
        ("#.equals(#)", "String", "String"),
        ("#.startsWith(#)", "String", "String"),
        ("#.isEmpty()", "String"),
    ],
}
_RISKY = {
    "String": ("#.substring(# % 4)", "String", "int"),
    "char": ("#.charAt(# % 4)", "String", "int"),
}


def _literal(scope, type, depth):
    if type != "String":
        return None
    is_null = scope.risky() and scope.chance(0.2)
    return node("((String) null)" if is_null else f'"{scope.pick(*_LITERALS)}"')


def _printable(scope):
    """Pick a type to print. The JDK's code for floats would take most of the time to compile."""
    types = [type for type in scope.program.types if type not in FLOATS]
    boxes = [BOXES[type] for type in types if BOXES[type] in scope.program.references]
    return scope.pick("String", "char", *types, *boxes)


def _routine(scope, type, depth):
    if type not in _ROUTINES or depth < 0:
        return None
    is_risky = type in _RISKY and scope.risky()
    template, *types = _RISKY[type] if is_risky else scope.pick(*_ROUTINES[type])
    types = [_printable(scope) if each == _ANY else each for each in types]
    return node(template, *(operand(scope, each, depth) for each in types))


def strings(scope):
    """Add strings to a program."""
    scope.program.references += ["String"] * 2
    scope.program.support(**_SUPPORT)
    return Forms({_routine: 3}, {_literal: 2, _routine: 6})
