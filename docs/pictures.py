"""Draws the README's picture from the real viewer: python docs/pictures.py"""

import asyncio
import re
from pathlib import Path

from tracer.course.documents import document_of
from tracer.course.targets import find_target
from tracer.recorder.run import RunOptions
from tracer.replay.replay import Replay
from tracer.viewer.app import Viewer

LESSON = "update-centroids"
KEYS = ("right",) * 5 + ("enter",) + ("right",) * 3


async def picture() -> str:
    viewer = Viewer(Replay(document_of(find_target(LESSON), RunOptions(stdin=b"")), LESSON))
    viewer.panes.plots = ()
    async with viewer.run_test(size=(160, 38)) as pilot:
        await pilot.press(*KEYS)
        await pilot.pause()
        svg = viewer.export_screenshot(title=f"tracer replay {LESSON}", simplify=True)
    # The fonts that it names are on the network.
    return re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)


if __name__ == "__main__":
    Path(__file__).with_name("replay.svg").write_text(asyncio.run(picture()), encoding="utf-8")
