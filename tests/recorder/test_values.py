"""Values read as they are, and one that is too large to keep as its type and size."""

import sys

import pytest

from tests.agreement.recording import METHODS, record_by
from tracer.recorder.protocol import CHECKED

IMPORTS = """\
import array, pathlib
from collections import *
from datetime import date
from decimal import Decimal
from enum import Enum
from fractions import Fraction
import numpy as np
class Colour(Enum):
    RED = 1
class Celsius(float):
    pass
Point = namedtuple("Point", "x y")
"""
READ_AS_REPR = [
    "Fraction(1, 3), Decimal('1.50'), date(2020, 1, 2), Colour.RED, Point(1, [2])",
    "bytes(3000), {bytes(3000): 1}",
    "set(), (1,), (), Counter('abb'), deque([1], 2), bytearray(b'a')",
    "2**70, 1e22, -0.0, 1j, b'x', range(3), ..., 'é' * 50",
    "np.float64(2), np.zeros(1, 'int8'), np.float32(0.1), np.datetime64('NaT', 's'), np.ma.masked",
    "np.array([0.1, 0.2], 'float32'), np.array([0.1], 'float16'), np.array([0.5], 'longdouble')",
    "np.array(['2020-01-02'], 'datetime64[D]'), np.array(['NaT'], 'datetime64[D]')",
    "np.array([1], 'datetime64[ns]'), np.array([3], 'timedelta64[ns]')",
    "np.zeros((0, 3)), np.zeros((2, 0), 'int8'), np.matrix([[1, 2]])",
    "np.array([(1, 0.1)], [('a', '<i4'), ('b', '<f4')]), np.array([b'ab'])",
    "{'a': [1]}.keys(), {'a': [1]}.values(), {'a': [1]}.items(), {}.keys()",
    "OrderedDict(a=1).keys(), OrderedDict(a=1).items(), Counter('abb').values()",
    "pathlib.Path('a/b.txt'), pathlib.PureWindowsPath('c:/a'), pathlib.PurePosixPath()",
    "array.array('i', [1, 2]), array.array('d'), array.array('f', [0.5])",
    f"array.array({'u' if sys.version_info < (3, 13) else 'w'!r}, 'ab')",
    "UserList([1, [2]]), UserDict(a=1), UserString('ab'), ChainMap({'a': 1}, {})",
    *["frozendict(a=[1]), frozendict(), frozendict(a=1).keys()"] * (sys.version_info >= (3, 15)),
]
READ_OUR_WAY = {
    "{3, 1, 2}, frozenset('ba')": "({1, 2, 3}, frozenset({'a', 'b'}))",
    "{Fraction(1, 2), Fraction(1, 10)}": "{Fraction(1, 10), Fraction(1, 2)}",
    "np.arange(4).reshape(2, 2) / 3": "array([[0.0, 0.3333333333333333], [0.6666666666666666, 1.0]])",
    "np.array([3, 'NaT'], 'timedelta64[D]')": "array([3, 'NaT'], dtype='timedelta64[D]')",
    "np.array([0.1 + 0.2j], 'complex64')": "array([(0.1+0.2j)], dtype=complex64)",
    "np.ma.array([[1.5, 2.0]], mask=[[0, 1]])": "masked_array([[1.5, --]])",
    "np.ma.array([1.5])": "masked_array([1.5])",
    "iter([1]), open, np": "(<list_iterator>, <function open>, <module 'numpy'>)",
    "Celsius(20.5)": "Celsius(20.5)",
    "globals().keys()": "dict_keys(mapping=<dict>)",
}


def last_state(trace):
    assert trace.end.reason == "finished", trace.end
    return trace.variables_at(len(trace.steps))


def test_values_read_as_python_has_them(record):
    lines = (f"v{at} = {code}\nprint(ascii(v{at}))\n" for at, code in enumerate(READ_AS_REPR))
    trace = record(IMPORTS + "np.set_printoptions(linewidth=999)\n" + "".join(lines))
    found = [last_state(trace)[f"v{at}"] for at in range(len(READ_AS_REPR))]
    assert [
        each.encode("ascii", "backslashreplace").decode() for each in found
    ] == trace.output.splitlines()


def test_values_that_read_in_our_own_way(record):
    found = last_state(
        record(IMPORTS + "".join(f"v{at} = {code}\n" for at, code in enumerate(READ_OUR_WAY)))
    )
    assert [found[f"v{at}"] for at in range(len(READ_OUR_WAY))] == list(READ_OUR_WAY.values())


def test_a_written_float32_keeps_its_digits(record):
    trace = record("import numpy as np\nrow = np.zeros(9, 'float32')\nrow[0] = 0.1\nrow += 0.2\n")
    assert [each.new for each in trace.steps[2].changes] == ["0.1"]
    assert last_state(trace)["row"].startswith("array([0.3, 0.2, 0.2")


def test_a_view_of_keys_does_not_change_with_the_values(record):
    trace = record("stock = {'nut': 1}\nnames = stock.keys()\nstock['nut'] = 2\nstock['pin'] = 1\n")
    assert [
        [each.name for each in card.values if not each.stays] for card in trace.cards()[2:4]
    ] == [
        ["stock"],
        ["stock", "names"],
    ]


def test_a_view_is_not_said_to_be_its_dict(write, cli):
    printed = cli("replay", write("stock = {}\nnames = stock.keys()\n"), "--print").stdout
    assert "dict_keys([])" in printed and " is " not in printed


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("bytes(150_000_000)", "<bytes: 150,000,000 bytes>"),
        ("bytearray(150_000_000)", "<bytearray: 150,000,000 bytes>"),
        ("'ab' * 50_000_000", "<str: 100,000,000 characters>"),
        ("1 << 10**8", "<int: 100,000,001 bits>"),
        ("np.zeros((3000, 3000))", "<array: 9,000,000 items, shape (3000, 3000), float64>"),
        ("'é' * 30_000_000", "<str: 30,000,000 characters>"),
        ("[bytes(50_000) for _ in range(3000)]", "<list: 3,000 items>"),
        ("[0] * 30_000_000", "<list: 30,000,000 items>"),
        ("[[0.0] * 3000 for _ in range(3000)]", "<list: 3,000 items>"),
        ("dict.fromkeys(range(3_000_000))", "<dict: 3,000,000 items>"),
        (
            "{'rows': np.zeros(10**7, 'float32')}",
            "{'rows': <array: 10,000,000 items, shape (10000000,), float32>}",
        ),
    ],
)
def test_a_large_value_is_its_type_and_size_and_the_run_goes_on(code, text, record, tmp_path):
    trace = record(f"import numpy as np\nbig = {code}\nafter = [1]\n")
    assert (last_state(trace)["big"], last_state(trace)["after"]) == (text, "[1]")
    trace.save(tmp_path / "trace.json")
    assert (tmp_path / "trace.json").stat().st_size < 5000


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("finalizer", ["pass", "import weakref"])
def test_a_value_may_grow_too_large_and_shrink_again(method, finalizer, write):
    script = write(
        f"{finalizer}\nrow = [0]\nrow *= 30_000_000\nrow.append(1)\ndel row[2:]\nrow[0] = 5\n"
    )
    trace = record_by(method, script).trace
    assert [trace.variables_at(step)["row"] for step in range(2, 7)] == [
        "[0]", "<list: 30,000,000 items>", "<list: 30,000,001 items>", "[0, 0]", "[5, 0]",
    ]  # fmt: skip


def test_a_row_of_a_large_array_is_still_followed(record):
    trace = record("import numpy as np\nbig = np.zeros((10**7, 2))\nrow = big[0]\nbig[0, 1] = 4\n")
    assert last_state(trace)["row"] == "array([0.0, 4.0])"


def test_many_sizeable_values_do_not_end_the_run(write):
    script = write(
        "import numpy as np\nrow = np.zeros(500_000)\nfor turn in range(30):\n    row += 1\n"
    )
    trace = record_by(CHECKED, script).trace
    assert last_state(trace)["row"].startswith("<array: 500,000 items")


def test_a_large_value_is_never_said_to_be_unchanged(write, cli):
    script = write("""
        import numpy as np
        big = np.zeros((3000, 3000))
        box = [big]
        big += 1
        box[0] += 1
        for turn in range(30):
            if turn == 1:
                big = np.ones((3000, 3000))
            big[0, 0] = turn
    """)
    printed = cli("replay", script, "--print").stdout
    assert "too large to compare" in printed
    assert "stays" not in printed and "—" not in printed
