"""Generators."""

import sys


def numbers(n):
    for number in range(n):  # noqa: UP028
        yield number


def squares(source):
    for number in source:
        if number % 3:
            yield number * number


def main(n):
    kept = []
    for square in squares(numbers(n)):
        kept.append(square % 1000)
    print("RESULT:", sum(kept))


main(int(sys.argv[1]) if len(sys.argv) > 1 else 13000)
