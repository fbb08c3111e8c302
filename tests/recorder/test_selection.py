"""Tracing a part of a program: chosen calls, a module, some functions, and a seed."""

import random
import subprocess
import sys

import pytest

import tracer
from tests.agreement.recording import METHODS, first_difference, record_by
from tracer.recorder.selection import Selection

SORT = """
    import sys
    LIMITS = [0, 100]

    def swap(xs, i):
        xs[i], xs[i + 1] = xs[i + 1], xs[i]

    def is_down(xs, i):
        return xs[i] > xs[i + 1]

    def sweep(xs):
        for i in range(len(xs) - 1):
            if is_down(xs, i):
                swap(xs, i)
        return xs

    if __name__ == "__main__":
        data = [3, 1, 2]
        sweep(data)
        print(data)
"""


def places(trace):
    return [(step.file, step.line) for step in trace.steps]


def functions(trace):
    return {step.function for step in trace.steps} - {""}


def changes(step):
    return [(change.target, change.old, change.new) for change in step.changes]


def result(trace):
    return trace.variables_at(len(trace.steps))["(result)"]


def test_a_call_is_traced_and_the_main_block_is_not_run(record):
    trace = record(SORT, call="is_down([2, 1], 0)")
    assert places(trace) == [("script.py", 1), ("script.py", 7), ("script.py", 8), ("--call", 1)]
    assert (trace.output, trace.end.reason, result(trace)) == ("", "finished", "True")
    assert trace.variables_at(1)["LIMITS"] == "[0, 100]"


def test_loading_is_one_step_however_much_it_does(record):
    source = """
        def square(n):
            return n * n
        total = 0
        for n in range(5000):
            total += square(n)
        print("loaded")
    """
    trace = record(source, call="square(total)", max_steps=10)
    assert (len(trace.steps), trace.steps[0].output) == (4, "loaded\n")
    assert result(trace) == str(sum(n * n for n in range(5000)) ** 2)


def test_calls_share_the_files_names_and_may_set_up_their_data(record):
    calls = ["xs = [2, 1]; sweep(xs)", "for n in (7, 8): xs.append(n)", "sorted(vars())[-1], xs"]
    trace = record(SORT, call=calls)
    assert result(trace) == "('xs', [1, 2, 7, 8])"
    assert [line for file, line in places(trace) if file == "--call"] == [1, 2, 3, 3, 3, 3, 3, 4]


def test_a_result_stays_up_to_date_with_its_object(record):
    trace = record("kept = []\ndef get(): return kept", call=["get()", "n = kept.append(1)"])
    assert result(trace) == "[1]"


def test_the_script_sees_itself_as_an_imported_module(record, tmp_path):
    source = """
        import pickle, sys
        class Point: pass
        def facts():
            copy = pickle.loads(pickle.dumps(Point()))
            return __name__, sys.argv[0] == __file__, sys.argv[1:], copy, hasattr(sys.modules["__main__"], "launch")
    """
    assert (
        result(record(source, call="facts()", args=["-x"]))
        == "('script', True, ['-x'], Point(), False)"
    )
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize("name", ["os.py", "two words.py", "v1.2.py", "__main__.py", "a.pyw"])
def test_a_file_of_any_name_loads(write, name):
    script = write(
        "import os\ndef f(): return os.sep in '/\\\\'\nassert __name__ != '__main__'", name
    )
    assert result(tracer.record(script, call="f()")) == "True"


@pytest.mark.parametrize("initialiser", [None, "", "from .till import bill"])
def test_a_file_in_a_package_loads_once_with_its_imports(write, initialiser):
    write("", "repo/pyproject.toml")
    write("RATE = 2", "repo/rates.py")
    write(
        "from rates import RATE\ndef taxed(net):\n    return net * RATE", "repo/src/shop/prices.py"
    )
    if initialiser is not None:
        write(initialiser, "repo/src/shop/__init__.py")
    source = "from .prices import taxed\nprint(__name__)\ndef bill():\n    return taxed(4)"
    trace = tracer.record(write(source, "repo/src/shop/till.py"), call="bill()")
    assert (result(trace), trace.output) == ("8", "shop.till\n")
    step = places(trace).index(("prices.py", 3)) + 1
    assert trace.variables_at(step)["RATE"] == "2"
    assert [card.title for card in trace.cards()][:2] == ["load till.py", "call bill()"]


def test_a_file_in_a_package_still_finds_its_neighbours(write):
    write("", "shop/__init__.py")
    write("RATE = 2", "shop/rates.py")
    script = write("import rates\ndef f(): return rates.RATE", "shop/till.py")
    assert result(tracer.record(script, call="f()")) == "2"


@pytest.mark.parametrize(
    ("source", "first_frame", "place"),
    [
        ("def f():\n    return 1 / 0", "<call 1>", ("--call", 1)),
        ("def f():\n    return 1 / 0\nx = 1\nf()", "script.py", ("script.py", 4)),
    ],
)
def test_a_failure_shows_no_frame_of_ours(cli, write, tmp_path, source, first_frame, place):
    write(source)
    done = cli("record", "script.py", "--call", "f()", "-o", "trace.json")
    frames = [line for line in done.stderr.splitlines() if line.startswith("  File")]
    assert (done.returncode, len(frames)) == (1, 2) and first_frame in frames[0]
    trace = tracer.load(tmp_path / "trace.json")
    assert (trace.end.reason, places(trace)[-1]) == ("exception", place)
    assert trace.cards()[-1].title == "ZeroDivisionError: division by zero"


def test_loading_that_never_ends_stops_at_the_time_limit(record, write):
    write("", "other.py")
    trace = record("import other\ndef f(): pass\nwhile True: pass", call="f()", timeout=0.3)
    assert [card.title for card in trace.cards()] == ["stopped at the time limit of 0.3 s"]


def test_a_module_runs_as_under_python(cli, write, tmp_path):
    write("from .prices import taxed\nprint('package')", "shop/__init__.py")
    write("def taxed(net):\n    return net * 2", "shop/prices.py")
    source = """
        import sys
        from . import taxed
        print(__name__, __package__, sys.argv, sys.path[0], sorted(vars()), taxed(4))
        raise KeyError(1)
    """
    write(source, "shop/__main__.py")
    plain = subprocess.run(
        [sys.executable, "-m", "shop", "a"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    done = cli("record", "-m", "shop", "-o", "trace.json", "--", "a")
    assert (done.returncode, done.stdout, done.stderr) == (1, plain.stdout, plain.stderr)
    trace = tracer.load(tmp_path / "trace.json")
    assert ("prices.py", 2) in places(trace) and trace.end.message == "KeyError: 1"


@pytest.mark.parametrize("runner", ["unittest", "pytest"])
def test_a_test_runner_is_a_library_that_calls_the_tests(cli, write, tmp_path, runner):
    write("def double(n):\n    twice = n + n\n    return twice", "sums.py")
    source = """
        import unittest
        from sums import double
        class Doubling(unittest.TestCase):
            def test_three(self):
                assert double(3) == 7
    """
    write(source, "test_sums.py")
    done = cli(
        "record", "-m", runner, "-o", "trace.json", "--", "-q", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"
    )
    trace = tracer.load(tmp_path / "trace.json")
    assert (done.returncode, trace.end.reason) == (1, "exit")
    assert [("twice", None, "6")] in map(changes, trace.steps)
    assert not any("@" in change.target for step in trace.steps for change in step.changes)
    assert ("test_sums.py", 1, "run") in [(s.file, s.line, s.event) for s in trace.steps]
    titles = [card.title for card in trace.cards()]
    assert (titles[0], titles[-1]) == ("import test_sums", f"python -m {runner} ends")
    assert titles[1].startswith("call Doubling.test_three(")
    assert trace.variables_at(len(trace.steps)) == {}
    assert tmp_path.name not in (tmp_path / "trace.json").read_text(encoding="utf-8")


def test_a_skipped_functions_changes_belong_to_the_calling_step(record):
    trace = record(SORT, skip="swap")
    assert functions(trace) == {"sweep", "is_down"}
    first = next(step for step in trace.steps if step.line == 13)
    assert changes(first) == [("xs[0]", "3", "1"), ("xs[1]", "1", "3")]


def test_what_a_skipped_function_calls_is_skipped_too(record):
    trace = record(SORT, skip="sweep")
    assert (
        functions(trace) == set()
        and trace.variables_at(len(trace.steps) - 1)["data"] == "[1, 2, 3]"
    )


def test_only_shows_calls_made_by_functions_that_are_not_shown(record):
    trace = record(SORT.replace("sweep(data)", "sweep(data[:])"), only="swap")
    assert functions(trace) == {"swap"}
    assert [card.title for card in trace.cards()] == [
        "call swap(xs=[3, 1, 2], i=0)", "xs ← [1, 3, 2]", "call swap(xs=[1, 3, 2], i=1)", "xs ← [1, 2, 3]",
    ]  # fmt: skip


def test_a_shown_call_is_not_given_what_came_before_it(record):
    source = """
        count = 0
        def f(n): return n
        def main():
            global count
            count += 1
            print("before")
            f(1)
        main()
    """
    trace = record(source, only="f")
    card = trace.cards()[0]
    assert ([change.name for change in card.values], card.output) == (["n"], {})
    assert trace.variables_at(card.step)["count"] == "1"


def test_only_gathers_the_calls_of_a_loop_at_the_top_level(record):
    trace = record("def f(n): return n\nfor n in range(30):\n    f(n)", only="f")
    assert [card.title for card in trace.cards()] == ["30 calls of f"]


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("Stack", {"push"}),
        ("Stack.push", {"Stack", "Stack.top", "push"}),
        ("push", {"Stack", "Stack.top"}),
    ],
)
def test_a_name_may_be_a_class_or_a_method(record, name, left):
    source = """
        class Stack:
            def push(self): return (lambda: 1)()
            def top(self): return 2
        def push(): return 3
        Stack().push(), Stack().top(), push()
    """
    assert functions(record(source, skip=name)) == left


UNSEEN = """
    import threading
    log, table, count = [], {}, 0
    class Box:
        def __init__(self): self.items = []
    box = Box()
    def hidden_write(n):
        global count
        count += 1
        table[n % 7] = n
        box.items = [shown(n)]
        if n % 9 == 0:
            raise ValueError(n)
    def hidden_generator():
        while True:
            log.append(len(log))
            yield shown(0)
    def hidden_mapper():
        return map(log.append, range(100))
    def hidden_resume(generator):
        return next(generator)
    def shown(n):
        table["shown"] = n
        return n
    def shown_generator():
        own = 0
        while True:
            own += 1
            yield own
            own += 10
            yield own
    def shown_main():
        total = 0
        def hidden_add():
            nonlocal total
            total += 1
        ours, theirs = shown_generator(), hidden_generator()
        for n in range(40):
            try:
                hidden_write(n)
            except ValueError:
                shown(-n)
            next(theirs)
            total += next(ours) if n % 3 else hidden_resume(ours)
            hidden_add()
        for _ in hidden_mapper():
            shown(total)
        return total
    if __name__ == "__main__":
        shown_main()
"""
HIDDEN = ("hidden_write", "hidden_generator", "hidden_mapper", "hidden_resume", "hidden_add")
SELECTIONS = [
    Selection(skip=HIDDEN),
    Selection(only=("shown", "shown_generator", "shown_main")),
    Selection(only=("shown",)),
    Selection(calls=("shown_main()",), skip=HIDDEN),
]


@pytest.mark.parametrize("selection", SELECTIONS)
def test_shortcuts_agree_with_the_full_comparison(write, selection):
    checked, full, shortcuts = (
        record_by(method, write(UNSEEN), selection=selection) for method in METHODS
    )
    assert full.trace.end.reason == "finished" and len(full.history) > 300
    assert first_difference(full.history, shortcuts.history) is None
    assert first_difference(full.history, checked.history) is None


@pytest.mark.parametrize(
    ("loading", "is_slowed"),
    [
        ("lazy = map(free.pop, [0, 0])", True),
        ("list = free.pop\nlazy = map(list, [0, 0])", True),
        ("from itertools import starmap as s\nlazy = s(free.pop, [(), ()])", True),
        ("apply = map\nlazy = apply(free.pop, [0, 0])", True),
        ("@dataclass\nclass T:\n    n: int = field(default_factory=free.pop)\nlazy = (T() for _ in 'ab')", True),
        ("@dataclass\nclass T:\n    n: int = field(default_factory=list)\n    @property\n    def p(self): pass\nlazy = iter('ab')", False),
        ("lazy = filter(lambda n: n, map(int, '12'))", False),
    ],
)  # fmt: skip
def test_a_callback_that_was_kept_while_loading_is_not_missed(write, loading, is_slowed):
    script = write(f"from dataclasses import dataclass, field\nfree = [1, 2, 3]\n{loading}")
    selection = Selection(calls=("for each in lazy:\n    n = 1", "for n in range(50):\n    m = n"))
    _, full, shortcuts = (record_by(method, script, selection=selection) for method in METHODS)
    assert first_difference(full.history, shortcuts.history) is None
    assert (shortcuts.work["fallbacks"] > 100) == is_slowed


def test_skipping_leaves_the_state_at_every_other_step_as_it_was(record):
    def states(trace):
        steps = enumerate(trace.steps, 1)
        kept = [
            number for number, step in steps if step.function in ("shown_main", "shown_generator")
        ]
        return [(trace.steps[number - 1].line, trace.variables_at(number)) for number in kept]

    whole = record(UNSEEN)
    # A generator that has been stepped once is stepped throughout, so it must start in the open.
    skipped = record(UNSEEN, skip=[name for name in HIDDEN if name != "hidden_resume"])
    assert states(skipped) == states(whole) and len(skipped.steps) < len(whole.steps)


def test_a_generator_is_stepped_throughout_or_not_at_all(record):
    source = """
        def early():
            yield 1
            yield 2
        def late():
            yield 1
            yield 2
        def pull(generator):
            next(generator)
        one, other = early(), late()
        next(one), pull(one), pull(other), next(other)
    """
    trace = record(source, skip="pull")
    assert [step.result for step in trace.steps if step.exit == "yield"] == ["1", "2"]
    assert functions(trace) == {"early"}


def test_skipping_in_one_thread_leaves_the_others_stepped(record):
    source = """
        import threading
        started, done, log = threading.Event(), threading.Event(), []
        def wait():
            started.set()
            done.wait()
            log.append(1)
        def note():
            log.append(0)
        worker = threading.Thread(target=wait)
        worker.start()
        started.wait()
        note()
        done.set()
        worker.join()
    """
    trace = record(source, skip="wait")
    assert functions(trace) == {"note"} and trace.variables_at(len(trace.steps))["log"] == "[0, 1]"


def test_skipped_code_meets_the_same_recursion_limit(record):
    source = """
        def down(n):
            try: return down(n + 1)
            except RecursionError: return n
        print(down(0))
    """
    assert record(source, skip="down").output == record(source).output


def test_a_seed_is_as_if_the_script_had_set_it(record):
    source = (
        "import sys\nprint('random' in sys.modules)\nfrom random import random\nprint(random())"
    )
    seeded, plain = (record(source, random_seed=seed).output.split() for seed in (7, None))
    assert seeded == [plain[0], str(random.Random(7).random())]
    assert plain[1] != record(source).output.split()[1]


def test_a_seed_reaches_numpy(record):
    numpy = pytest.importorskip("numpy")
    trace = record(
        "import numpy as np\ndef f(): return np.random.rand()", call="f()", random_seed=0
    )
    assert float(result(trace)) == numpy.random.RandomState(0).rand()
