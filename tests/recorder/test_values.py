"""Values read as they are, and one that is too large to keep as its type and size."""

import array
import sys

import pytest

from tests.agreement.recording import METHODS, record_by
from tracer.recorder.protocol import CHECKED

IMPORTS = """\
import array, dataclasses, pathlib, random, re, time
from collections import *
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum, Flag
from fractions import Fraction
import numpy as np
class Colour(Enum):
    RED = 1
class Celsius(float):
    pass
Point = namedtuple("Point", "x y")
Side = Flag("Side", "LEFT RIGHT")
@dataclasses.dataclass(slots=True)
class Slotted:
    y: int
    x: int
def own(base, *arguments):
    class Own(base):
        pass
    return Own(*arguments)
"""
READ_AS_REPR = [
    "Fraction(1, 3), Decimal('1.50'), date(2020, 1, 2), Colour.RED, Point(1, [2])",
    "bytes(3000), {bytes(3000): 1}",
    "set(), (1,), (), Counter('abb'), deque([1], 2), bytearray(b'a')",
    "2**70, 1e22, -0.0, 1j, b'x', range(3), ..., 'é' * 50",
    "np.float64(2), np.zeros(1, 'int8'), np.float32(0.1), np.datetime64('NaT', 's'), np.ma.masked",
    "np.array([0.1, 0.2], 'float32'), np.array([0.1], 'float16')",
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
    "Side(0), Side.LEFT | Side.RIGHT, re.match('a', 'ab'), re.compile(b'a'), slice(1, None)",
    "timezone(timedelta(hours=1), 'CET'), datetime(2020, 1, 2, tzinfo=timezone.utc)",
    "Slotted(1, 2)",
]
if sys.version_info >= (3, 15):
    READ_AS_REPR.append("frozendict(a=[1]), frozendict(), frozendict(a=1).keys()")
if sys.platform != "win32":  # There a long double is a float64, whose dtype is not printed.
    READ_AS_REPR.append("np.array([0.5], 'longdouble')")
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
    "own(date, 2020, 1, 2), own(Decimal, '1.5')": "(Own(datetime.date(2020, 1, 2)), Own(Decimal('1.5')))",
    "own(Fraction, 1, 3), own(bytes, b'a'), own(complex, 1j)": "(Own(Fraction(1, 3)), Own(b'a'), Own(1j))",
    "own(datetime, 2020, 1, 2, 3)": "Own(datetime.datetime(2020, 1, 2, 3, 0))",
    "own(pathlib.PurePosixPath, 'a')": "Own(<PurePosixPath>)",
    "own(random.Random, 1)": "Own(<Random>, gauss_next=None)",
    "re.match(b'a', bytearray(b'a'))": "<Match>",
    "time.gmtime(0)": "struct_time(tm_year=1970, tm_mon=1, tm_mday=1, tm_hour=0, tm_min=0, tm_sec=0, tm_wday=3, tm_yday=1, tm_isdst=0)",
    "np.zeros(2, 'datetime64')": "array([0, 0], dtype=datetime64)",
    "np.array([97, 0x110000], 'uint32').view('U1')": "array(['a', <bytes 00001100>])",
    "np.array([([0.1, 0.2],)], [('a', '<f4', 2)])": "array([([0.1, 0.2],)], dtype=[('a', '<f4', (2,))])",
    "np.ma.array([(1, 2)], 'i1,i1', mask=[(0, 1)])": "masked_array([(1, --)], dtype=[('f0', 'i1'), ('f1', 'i1')])",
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


def test_numpys_print_options_take_no_digit_away(record):
    trace = record("""
        import numpy as np
        np.set_printoptions(legacy="1.13")
        row = np.array([1 / 3], "float32")
        first = row[0]
        print(first)
    """)
    assert last_state(trace)["row"] == "array([0.33333334], dtype=float32)"
    assert (last_state(trace)["first"], trace.output) == ("np.float32(0.33333334)", "0.333333\n")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", ["np.dtype('i1,i8', align=True)", "np.dtype('longdouble')"])
def test_the_padding_in_an_array_is_not_data(method, dtype, write):
    script = write(f"""
        import numpy as np
        row = np.zeros(3, {dtype})
        padding = slice(1, 8) if row.dtype.names else slice(10 if np.finfo("g").nmant == 63 else 16, 16)
        row.view("u1").reshape(3, -1)[:, padding] = 255
        after = 1
    """)
    steps = record_by(method, script).trace.steps
    assert [[each.target for each in step.changes] for step in steps[3:]] == [[], ["after"]]


@pytest.mark.parametrize("method", METHODS)
def test_an_element_that_is_unmasked_changes_once(method, write):
    script = write("import numpy as np\nm = np.ma.array([1, 2], mask=[0, 1])\nm[1] = 9\n")
    changes = record_by(method, script).trace.steps[2].changes
    assert [(each.target, each.old, each.new) for each in changes] == [("m[1]", "--", "9")]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("lender", "ending"),
    [("mmap.mmap(-1, 4096)", "lender.close()"), ("bytearray(4096)", "lender.clear()")],
)
def test_an_array_whose_memory_has_gone_is_its_type_alone(method, lender, ending, write):
    script = write(f"""
        import mmap, numpy as np
        lender = {lender}
        row = np.ndarray(2, "int64", buffer=lender)
        row[0] = 7
        {ending}
        views = [row[1:]]
    """)
    trace = record_by(method, script).trace
    assert trace.variables_at(4)["row"] == "array([7, 0])"
    assert (last_state(trace)["row"], last_state(trace)["views"]) == ("<array>", "[<array>]")


def test_a_typed_array_may_hold_what_is_no_character(record):
    code = "w" if sys.version_info >= (3, 13) else "u"
    if array.array(code).itemsize < 4:
        pytest.skip("every two bytes are a character")
    trace = record(
        f"import array\ntext = array.array({code!r}, 'a')\ntext.frombytes(b'\\xff' * 4)\nafter = 1\n"
    )
    assert last_state(trace)["text"] == f"array({code!r}, ['a', <bytes ffffffff>])"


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


def test_scattered_changes_do_not_end_the_run(record):
    trace = record("""
        sieve = bytearray(5_000_000)
        for step in range(4, 30):
            sieve[::step] = bytes([step]) * len(range(0, len(sieve), step))
    """)
    assert last_state(trace)["sieve"] == "<bytearray: 5,000,000 bytes>"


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
