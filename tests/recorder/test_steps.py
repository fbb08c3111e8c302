"""The steps of small programs. CI runs these on every supported Python."""

import pytest


def outline(trace):
    """Such as `2:true`, or `5:run>return` for a step that leaves its call."""
    return " ".join(
        f"{step.line}{':' + step.event if step.event != 'run' else ''}{'>' + step.exit if step.exit else ''}"
        for step in trace.steps
    )


PROGRAMS = {
    "a statement over several lines is one step": (
        """
        total = max(
            1,
            2,
        )
        squares = [n * n
                   for n in range(3)]
        """,
        "1 5",
    ),
    "a comprehension's calls are stepped": (
        """
        def double(n):
            return 2 * n
        values = [double(n) for n in (1, 2)]
        """,
        "1 1:call 2>return 1:call 2>return 3",
    ),
    "lambdas on one line are told apart": (
        """
        first, second = (lambda: 1), (lambda: first() + 1)
        second()
        """,
        "1 1:call 1:call 1>return 1>return 2",
    ),
    "loops with break, continue and else": (
        """
        for n in (1, 2):
            if n == 1:
                continue
        else:
            n = 0
        while True:
            break
        """,
        "1:true 2:true 3 1:true 2:false 1:false 5 6:true 7",
    ),
    "one-line loops": (
        """
        for n in range(2): pass
        for first in "ab": break
        while n: n -= 1
        """,
        "1:true 1 1:true 1 1:false 2:true 2 3:true 3 3:false",
    ),
    "with is one step, and its exit follows the body": (
        """
        class Door:
            def __enter__(self): return self
            def __exit__(self, *details): return False
        with Door() as door:
            inside = True
        after = 1
        """,
        "1:call 2 3>return 1 2:call 2>return 4 5 3:call 3>return 6",
    ),
    "exceptions": (
        """
        def fail():
            raise KeyError(1)
        try:
            fail()
        except ValueError:
            pass
        except KeyError as error:
            caught = True
        finally:
            done = True
        """,
        "1 1:call 2:raise>unwind 4:raise 5:false 7:true 8 10",
    ),
    "match": (
        """
        match [1, 2]:
            case []:
                size = 0
            case [head, *rest] if head:
                size = 2
        """,
        "1 2:false 4:true 5",
    ),
    "generators, one of them abandoned": (
        """
        def count():
            yield 1
            yield 2
        for n in count():
            break
        unstarted = count()
        del unstarted
        total = sum(count())
        """,
        "1 1:call 2:pause>yield 4:true 5 6 7 1:call 2:pause>yield 2 3:pause>yield 3>return 8",
    ),
    "async": (
        """
        import asyncio
        async def ticks():
            yield 1
        async def main():
            async for tick in ticks():
                await asyncio.sleep(0)
        asyncio.run(main())
        """,
        "1 2 4 4:call 2:call 3:pause>yield 5:true 6:pause>await 6 3>return 5:false>return 7",
    ),
    "declarations and docstrings are no steps": (
        '''
        """Words."""
        size: int
        def set_size():
            """More words."""
            global size
            size = 1
        set_size()
        ''',
        "3 3:call 6>return 7",
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_steps(name, record):
    source, expected = PROGRAMS[name]
    assert outline(record(source)) == expected


def test_a_failing_comprehension_does_not_show_its_variable(record):
    trace = record("""
        def main(n):
            try:
                [id(exec("")) / n for n in (0,)]
            except ZeroDivisionError:
                pass
        main("outer")
    """)
    assert {trace.variables_at(step).get("n") for step in range(2, len(trace.steps))} == {"'outer'"}


def test_output_and_input_belong_to_their_steps(record):
    trace = record("name = input('Who? ')\nprint('hello', name)\nx = 1\n", stdin="Ada\n")
    assert [(step.output, step.input) for step in trace.steps] == [
        ("Who? ", "Ada\n"),
        ("hello Ada\n", ""),
        ("", ""),
    ]


def test_steps_say_their_thread_and_no_increment_is_lost(record):
    trace = record("""
        import sys, threading
        sys.setswitchinterval(1e-5)
        def main():
            count, lock = 0, threading.Lock()
            def work():
                nonlocal count
                for _ in range(300):
                    with lock:
                        count += 1
            threads = [threading.Thread(target=work, name=name) for name in "ab"]
            for thread in threads: thread.start()
            for thread in threads: thread.join()
            print(count)
        main()
    """)
    assert trace.output == "600\n"
    assert {step.thread for step in trace.steps if step.line == 9} == {"a", "b"}
    assert trace.variables_at(len(trace.steps) - 1)["count"] == "600"
    assert trace.cards()[-1].last == len(trace.steps)


def test_modules_beside_the_script_are_followed_and_libraries_are_not(write, record):
    write("def twice(n):\n    return 2 * n\n", "tools/maths.py")
    write("def hidden():\n    return 1\n", "env/site-packages/installed.py")
    trace = record("""
        import os, sys, textwrap
        sys.path.append(os.path.join(sys.path[0], "env", "site-packages"))
        import installed
        from tools.maths import twice
        x = twice(installed.hidden()) + len(textwrap.dedent(" a"))
    """)
    assert {step.file for step in trace.steps} == {"script.py", "tools/maths.py"}


def test_the_same_run_gives_the_same_bytes_with_no_path_or_address(write, cli, tmp_path):
    script = write("""
        class Thing: pass
        things = {Thing(): {"pear", "fig", "plum"}, "key": object()}
        try:
            from os import nothing
        except ImportError:
            pass
    """)
    first, second = (cli("export", script, "--format", "json").stdout for _ in range(2))
    assert first == second
    assert str(tmp_path) not in first
    assert "0x" not in first and "/lib/" not in first


def test_a_growing_string_is_stored_once(record, tmp_path):
    trace = record("text = ''\nfor n in range(20000):\n    text += 'ab'\n")
    trace.save(tmp_path / "trace.json")
    assert (tmp_path / "trace.json").stat().st_size < 40 * len(trace.steps)
    assert trace.variables_at(30001)["text"] == repr("ab" * 15000)


def test_a_last_loop_on_one_line_over_a_constant_ends_once(record):
    trace = record("for n in (7, 8): m = n")
    assert [step.event for step in trace.steps] == ["true", "run", "true", "run", "false"]
