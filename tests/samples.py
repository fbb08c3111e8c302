"""Scripts that several test modules use."""

from pathlib import Path

from tracer.course.folders import bundled_course, find_lessons

ROOT = Path(__file__).parents[1]
LESSONS = {lesson.name: lesson.path for lesson in find_lessons(bundled_course())}

REVERSAL = """
    class Node:
        def __init__(self, value, next=None):
            self.value = value
            self.next = next

    def reverse(head):
        previous = None
        while head is not None:
            following = head.next
            head.next = previous
            previous = head
            head = following
        return previous

    chain = None
    for value in (4, 3, 2, 1):
        chain = Node(value, chain)
    chain = reverse(chain)
    print("RESULT:", chain.value)
"""
HOSTILE = r"""
    texts = []
    for text in ("</script><b>", "a|b", "```", "=1+1", "\x1b[31m", "[bold]x[/nope]", "{{ 7*7 }}"):
        texts.append(text)  # note: <i>*not* markup</i>
        print(text)
"""
EVERYTHING = """
    import heapq
    from collections import deque
    import numpy as np
    class Box:
        pass
    def letters(word):
        for letter in word:
            yield letter
    box, heap, queue, seen, counts, grid = Box(), [], deque([1]), {1}, {}, np.zeros((2, 2))
    text = "x" * 45
    for n, letter in enumerate(letters("abca")):
        heapq.heappush(heap, (-n, letter))
        queue.appendleft(n)
        seen.add(n)
        counts[letter] = counts.get(letter, 0) + 1
        box.last = [n]
        grid[n % 2] += 1
        text += letter
    heapq.heappop(heap)
    del counts["a"], box.last, n
    try:
        print(1 / 0)
    except ZeroDivisionError as error:
        print("RESULT:", len(text))
"""
