"""The garbage collector in the command's own process. The Python interface leaves its host's alone.

A trace has millions of small lists and no garbage, so the usual rate would double its loading.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def collect_seldom() -> None:
    gc.freeze()  # What has been imported stays, so neither a collection nor exit need visit it.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 100)


@contextmanager
def loading_for_good() -> Iterator[None]:
    """What is made within stays until the command ends, and no collection visits it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
