"""A brute-force oracle: it rewrites a program to write down everything after every statement.

It shares no code with the recorder, and does not use tracing.
"""

import ast
import contextlib
import io
import sys
import types
from collections import Counter, OrderedDict, defaultdict, deque

SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Delete)
MARKED = (*SIMPLE, ast.Pass, ast.Break, ast.Continue, ast.Return, ast.Raise, ast.Assert)


class TooLarge(BaseException):
    pass


def text(value, open_ids=()):
    kind = type(value)
    if kind in (types.BuiltinFunctionType, types.FunctionType):
        return f"<function {value.__name__}>"
    if kind.__module__ == "numpy" and kind.__name__ == "ndarray":
        return f"array({value.tolist()})"
    containers = (list, tuple, dict, set, deque, defaultdict, Counter, OrderedDict)
    if kind not in containers and kind.__module__ != "__main__":
        return repr(value)
    if id(value) in open_ids:
        return {list: "[...]", deque: "[...]", tuple: "(...)"}.get(
            kind, "{...}" if isinstance(value, dict) else "..."
        )
    if len(open_ids) > 12:
        raise TooLarge

    def inner(item):
        return text(item, (*open_ids, id(value)))

    def joined(items):
        found = ", ".join(items)
        if len(found) > 3000:
            raise TooLarge
        return found

    if kind is list:
        return f"[{joined(map(inner, value))}]"
    if kind is tuple:
        return f"({joined(map(inner, value))}{',' * (len(value) == 1)})"
    if kind is set:
        return f"{{{joined(map(inner, sorted(value)))}}}" if value else "set()"
    if kind is deque:
        limit = "" if value.maxlen is None else f", maxlen={value.maxlen}"
        return f"deque([{joined(map(inner, value))}]{limit})"
    if kind is Counter:
        return repr(value)
    if kind is OrderedDict and sys.version_info < (3, 12) and value:
        return f"OrderedDict([{joined(f'({inner(k)}, {inner(v)})' for k, v in value.items())}])"
    if isinstance(value, dict):
        pairs = f"{{{joined(f'{inner(key)}: {inner(item)}' for key, item in value.items())}}}"
        if kind is defaultdict:
            return f"defaultdict({inner(value.default_factory)}, {pairs})"
        return pairs if kind is dict else f"OrderedDict({pairs if value else ''})"
    slots = {
        name: getattr(value, name)
        for name in getattr(kind, "__slots__", ())
        if hasattr(value, name)
    }
    fields = [
        f"{name}={inner(item)}"
        for name, item in {**slots, **getattr(value, "__dict__", {})}.items()
    ]
    items = [f"[{joined(map(inner, list.__iter__(value)))}]"] if isinstance(value, list) else []
    return f"{kind.__name__}({joined(items + fields)})"


def is_data(name, value):
    opaque = callable(value) or isinstance(value, types.ModuleType) or hasattr(value, "__next__")
    return not name.startswith("_") and not opaque


def _run(tree, **hooks):
    module = types.ModuleType("__main__")
    vars(module).update(hooks)
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(Exception):
        exec(compile(ast.fix_missing_locations(tree), "<oracle>", "exec"), vars(module))


def _call(source):
    return ast.parse(source).body[0]


def states(source):
    """The line of each simple statement that ran, with the text of every variable after it."""
    found = []

    class Snapshots(ast.NodeTransformer):
        def visit(self, node):
            if not isinstance(node, SIMPLE):
                return self.generic_visit(node)
            return ast.Try([node], [], [], [_call(f"_snap({node.lineno}, globals(), locals())")])

    def snap(line, outer, own):
        visible = {**outer, **own}
        found.append(
            (line, {name: text(each) for name, each in visible.items() if is_data(name, each)})
        )

    _run(Snapshots().visit(ast.parse(source)), _snap=snap)
    return found


def path(source):
    """Where each statement and each test of `if`, `while` and `for` stands, in the order they ran."""
    found = []

    class Marks(ast.NodeTransformer):
        def visit(self, node):
            self.generic_visit(node)
            place = getattr(node, "lineno", 0), getattr(node, "col_offset", 0)
            if isinstance(node, ast.If | ast.While):
                node.test = ast.Call(_call(f"_test({place})").value, [node.test], [])
            elif isinstance(node, ast.For):
                node.iter = ast.Call(_call(f"_turns({place})").value, [node.iter], [])
            elif isinstance(node, MARKED):
                return [_call(f"_mark({place})"), node]
            return node

    def test(place):
        return lambda value: (found.append(place), value)[1]

    def turns(place):
        def each(items):
            for item in items:
                found.append(place)
                yield item
            found.append(place)

        return each

    _run(Marks().visit(ast.parse(source)), _mark=found.append, _test=test, _turns=turns)
    return found
