"""Each script must do under the recorder exactly what it does under plain Python."""

import subprocess
import sys

import pytest

import tracer

SCRIPTS = {
    "a traceback through calls": """
        def inner(): return 1 / 0
        def outer():
            try:
                inner()
            except ZeroDivisionError as error:
                raise ValueError("no") from error
        outer()
    """,
    "the depth at which recursion fails": """
        import sys
        depth = 0
        def dive():
            global depth
            depth += 1
            dive()
        for limit in (1000, 60, 3000):
            sys.setrecursionlimit(limit)
            depth = 0
            try:
                dive()
            except RecursionError:
                print(depth, sys.getrecursionlimit())
        dive()
    """,
    "recursion inside a library": """
        import copy
        nested = []
        for _ in range(900): nested = [nested]
        try:
            copy.deepcopy(nested)
        except RecursionError:
            print("too deep")
    """,
    "its own view of the process": """
        import inspect, os, sys, threading
        print(__name__, __spec__, sys.argv, sys.path[:2], len(inspect.stack()), sorted(globals()))
        print(threading.active_count(), type(sys.stdout), "tracer" in sys.modules, "numpy" in sys.modules)
        print(sorted(name for name in os.environ if "TRACER" in name or name.startswith("PYTHON")))
    """,
    "when objects die": """
        import weakref
        class Guard:
            def __init__(self, name): self.name = name
            def __del__(self): print("released", self.name)
        class Plain: pass
        def work():
            held = [Guard("local")]
            return "returned"
        for turn in range(15):
            print(work())
            box = {"a": [Guard("a")], "b": Guard("b")}
            print(box.pop("a") and 1, box.clear(), "after")
            thing = Plain(); alive = weakref.ref(thing); holder = [thing]
            del thing
            print(holder.pop() is None, alive())
        last = Guard("at exit")
    """,
    "a file that is closed by being dropped": """
        class Log: pass
        def write():
            log = Log()
            log.file = open("out.txt", "w")
            log.file.write("flushed")
        print(write() or open("out.txt").read())
    """,
    "a generator's cleanup": """
        def numbers():
            try:
                yield 1
            finally:
                print("cleaned")
        running = [numbers()]
        next(running[0])
        print(running.clear(), "after")
    """,
    "no hook of a class or a metaclass runs": """
        from collections import OrderedDict
        calls = []
        class Meta(type):
            def __hash__(cls): calls.append("meta hash"); return 1
            def __eq__(cls, other): calls.append("meta eq"); return False
            def __getattribute__(cls, name): calls.append(name); return type.__getattribute__(cls, name)
        class Spy(metaclass=Meta):
            def __getattribute__(self, name): calls.append(name); return object.__getattribute__(self, name)
            def __hash__(self): calls.append("hash"); return 1
            def __eq__(self, other): calls.append("eq"); return False
            def __index__(self): calls.append("index"); return 0
            def __bool__(self): calls.append("bool"); return True
        for turn in range(15):
            spy = Spy()
            table, ordered, row = {spy: 1, Spy(): 2}, OrderedDict({spy: 1, 1: 2}), [0]
            table[spy] = row[spy] = spy.value = turn
            ordered.move_to_end(spy)
            members = {spy, (spy, 1)}
            members.add(Spy())
        print(calls)
    """,
    "built-in names that it replaces": """
        import builtins
        real = builtins.type, builtins.id, builtins.len
        builtins.type = builtins.id = builtins.len = print
        for n in range(15):
            items = [n, {n: "a"}]
            items.append(n)
        builtins.type, builtins.id, builtins.len = real
    """,
    "its view of standard input": """
        import io, sys
        print(sys.stdin, sys.stdin.buffer, sys.stdin.buffer.raw, type(sys.stdin), sys.stdin is sys.__stdin__)
        print(isinstance(sys.stdin, io.TextIOWrapper), sys.stdin.errors, sys.stdin.line_buffering)
        print(repr(next(sys.stdin)), sys.stdin.buffer.read(), repr(sys.stdin.readline(2)))
        print(open(0, encoding="ascii", newline="", closefd=False), open(0, "rb", closefd=False))
        open(0).read()
        sys.stdin.buffer.read()
    """,
    "the functions that reach standard input": """
        import inspect, io, os, pickle
        class Loader:
            opener, read = open, os.read
        print(open, type(open), inspect.signature(open), os.read, open is io.open, open.__name__, pickle.loads(pickle.dumps(open)))
        print(Loader().opener(file=__file__).read(6), Loader().read(0, 1))
        open("missing.txt")
    """,
    "the ends of a slice": """
        class At:
            def __index__(self):
                print("index")
                return 1
        places, text = [At(), slice(At(), None)], ("a", "b")
        for turn in range(1500):
            row, at, table = [1, 2, 3], places[0], {}
            row[at:] = [5]
            row[places[0]:] = [6]
            del row[places[1]]
            table[text[places[0]:]] = 1
    """,
    "shared memory that is closed beneath an array": """
        from multiprocessing.shared_memory import SharedMemory
        import numpy as np
        memory = SharedMemory(create=True, size=80)
        row = np.ndarray(10, "int64", buffer=memory.buf)
        row[:] = 7
        memory.close()
        memory.unlink()
        print("closed")
    """,
    "a buffer that an iterator has borrowed": """
        import re, struct
        def search(data):
            yield from re.finditer(b"a", data)
        data = bytearray(b"aa")
        for start in (lambda: re.finditer(b"a", data), lambda: struct.iter_unpack("b", data), lambda: search(data)):
            held = [start()]
            next(held[0])
            held = None
            data.append(97)
        print(data)
    """,
    "a deprecated type code": """
        import array, warnings
        with warnings.catch_warnings(action="ignore"):
            text = array.array("u", "ab")
        warnings.simplefilter("error")
        text.reverse()
        print(text)
    """,
    "text of its own class inside a library's value": """
        import datetime, pathlib, re
        class Name(str):
            def __repr__(self):
                print("repr")
                return "name"
        class Offset(datetime.timedelta):
            __repr__ = Name.__repr__
        zone = datetime.timezone(datetime.timedelta(0), Name("here"))
        moment, other = datetime.time(tzinfo=zone), datetime.timezone(Offset(hours=1))
        pattern, path = re.compile(Name("a")), pathlib.Path(Name("a"))
    """,
    "the end of the input": "while True:\n    input('> ')",
    "a wrong call of a reader": "import sys\nsys.stdin.readline('x')",
    "a warning, shown once": "x = 1\nif x is 1:\n    print('\\d')\n",
    "an error in print": "print('\\ud800')",
    "exit with a message": "raise SystemExit('no more')",
    "a process pool": """
        from concurrent.futures import ProcessPoolExecutor
        def square(n): return n * n
        if __name__ == "__main__":
            with ProcessPoolExecutor(2) as pool:
                print(list(pool.map(square, range(4))))
    """,
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_it_runs_as_under_plain_python(name, write, tmp_path):
    script = write(SCRIPTS[name])
    plain, traced = (
        subprocess.run(
            [sys.executable, *command], input=b"one\r\ntwo\n", capture_output=True, cwd=tmp_path
        )
        for command in (
            [script.name, "-x"],
            ["-m", "tracer", "record", script.name, "-o", "t.json", "--", "-x"],
        )
    )
    assert (traced.stdout, traced.stderr, traced.returncode) == (
        plain.stdout,
        plain.stderr,
        plain.returncode,
    )
    assert tracer.load(tmp_path / "t.json").end.reason in ("finished", "exception", "exit")


def test_files_named_like_standard_modules(write, cli):
    for name in ("json", "opcode", "token", "ast", "click"):
        write(f"print('my {name}')\n", f"{name}.py")
    write("import json, opcode, token\nx = 1\n", "random.py")
    done = cli("record", "random.py", "-o", "t.json")
    assert (done.stdout, done.stderr) == ("my json\nmy opcode\nmy token\n", "")


@pytest.mark.skipif(sys.version_info[1] not in (12, 13), reason="NumPy refuses under any hook")
def test_an_array_can_be_resized_in_place(record):
    trace = record("import numpy as np\na = np.zeros(1)\na.resize(2)\n")
    assert trace.variables_at(3)["a"] == "array([0.0, 0.0])"
