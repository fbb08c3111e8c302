import pytest

from tracer.replay.comparison.results import marked_result
from tracer.replay.comparison.transcript import transcript


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ("n = input('n? ')\nprint('RESULT:', n)", "3"),
        ("print('RESULT:', input('n'))", "3"),
        ("input('a? ')\nprint(f' RESULT: {input(\"b? \")}')\nprint('bye')", "4"),
        ("import sys\nprint('n', end='')\nprint('RESULT:', sys.stdin.readline())", "3"),
        ("for n in (1, 2):\n    print(n, end=' ')\nprint('RESULT:', n)", "2"),
        ("print('RESULT:', end=' ')\nprint(input())", "3"),
        ("print('RESULT: 1')\nprint('PARTIAL_RESULT:', input('n? '))", "1"),
        ("print('PARTIAL_', end='')\nprint('RESULT: 1')", None),
        ("print('Partial', 'RESULT:', input('n? '))", None),
        ("input('Guess the RESULT: ')", None),
    ],
)
def test_where_a_result_may_begin(source, result, record):
    history = record(source, stdin="3\n4\n")._replay.history
    assert marked_result(transcript(history)) == result
