"""A string that grows a letter at a time."""

import sys


def main(n):
    text = ("the quick brown fox " * (n // 20 + 1))[:n]
    secret = ""
    for letter in text:
        if letter.isalpha():
            code = (ord(letter) - ord("a") + 3) % 26
            letter = chr(code + ord("a"))
        secret += letter
    print("RESULT:", secret[-10:])


main(int(sys.argv[1]) if len(sys.argv) > 1 else 22000)
