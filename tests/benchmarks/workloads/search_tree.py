"""A tree of objects."""

import random
import sys


class Node:
    def __init__(self, key):
        self.key = key
        self.left = None
        self.right = None


def insert(node, key):
    if node is None:
        return Node(key)
    if key < node.key:
        node.left = insert(node.left, key)
    else:
        node.right = insert(node.right, key)
    return node


def main(n):
    root = None
    for key in random.Random(6).sample(range(10 * n), n):
        root = insert(root, key)
    print("RESULT:", root.key)


main(int(sys.argv[1]) if len(sys.argv) > 1 else 1500)
