"""Cuts a failing sample down, for as long as it fails in the same way."""

from itertools import islice

from tests.fuzzer.scope import BOXES
from tests.fuzzer.tree import STATEMENT, Node, render

_BATCH = 24  # Starting javac costs as much as trying a dozen small kernels.
_SIMPLEST = {
    STATEMENT: [""],
    "boolean": ["true", "false"],
    "int": ["1", "0"],
    "long": ["1L", "0L"],
    "float": ["1f"],
    "double": ["1.0"],
    "Base": ["new Base(1)"],
    **{type: [f"(({type}) 1)"] for type in ("byte", "short", "char")},
    "String": ['"a"'],
}
_SIMPLEST |= {box: [f"(({box}) {text})" for text in _SIMPLEST[type]] for type, box in BOXES.items()}


def reduce(sample, fails, has_time=lambda: True):
    """Return the smallest source and options found. `fails` maps a list of such to booleans."""
    options = _fewer_options(render(sample.tree)[0], sample.options, fails)
    edits, tried = {}, set()

    def failing(candidates):
        sources = [(each, found[0]) for each in candidates if (found := render(sample.tree, each))]
        verdicts = fails([(source, options) for _, source in sources])
        return [each for (each, _), verdict in zip(sources, verdicts, strict=True) if verdict]

    while has_time() and (batch := list(islice(_steps(sample.tree, edits, tried), _BATCH))):
        good = [candidate.popitem() for candidate in failing(edits | dict([s]) for s in batch)]
        if len(good) > 1:  # Steps that work alone mostly work together.
            merged = [edits | dict(reversed(good[:n])) for n in range(len(good), 1, -1)]
            edits = next(iter(failing(merged[:: 1 + len(merged) // 6])), edits | dict(good[:1]))
            tried -= {(old, _text(new)) for old, new in good}
        else:
            edits |= dict(good)
    source = render(sample.tree, edits)[0]
    return source, _fewer_options(source, options, fails)


def _fewer_options(source, options, fails):
    for name in list(options):
        fewer = {key: value for key, value in options.items() if key != name}
        if all(fails([(source, fewer)])):
            options = fewer
    return options


def _text(node):
    return "".join(_text(part) if isinstance(part, Node) else part for part in node.parts)


def _steps(tree, edits, tried):
    """Yield new (node, replacement) pairs that give valid, shorter sources, large nodes first."""
    source, nodes = render(tree, edits)
    nodes = [node for node in nodes if node.type]
    nodes.sort(key=lambda node: (node.type != STATEMENT, -len(_text(node))))
    for node in nodes:
        inner = [each for each in node.descendants(edits) if each.type == node.type]
        for replacement in [*(Node([text]) for text in _SIMPLEST.get(node.type, ())), *inner[:4]]:
            if (key := (node, _text(replacement))) not in tried:
                found = render(tree, edits | {node: replacement})
                if found and len(found[0]) < len(source):
                    tried.add(key)
                    yield node, replacement
