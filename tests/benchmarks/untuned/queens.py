"""Backtracking, with sets and a closure."""

import sys


def main(rounds):
    size, found = 6, []

    def place(row, columns, rising, falling, board):
        if row == size:
            found.append(tuple(board))
            return
        for column in range(size):
            if column in columns or row + column in rising or row - column in falling:
                continue
            columns.add(column)
            board.append(column)
            place(row + 1, columns, rising | {row + column}, falling | {row - column}, board)
            board.pop()
            columns.remove(column)

    for _ in range(rounds):
        place(0, set(), set(), set(), [])
    print("RESULT:", len(found))


main(int(sys.argv[1]) if len(sys.argv) > 1 else 27)
