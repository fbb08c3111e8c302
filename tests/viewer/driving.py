"""Driving an app by keys, and reading its screen as text."""

import asyncio
import os
from pathlib import Path

SNAPSHOTS = Path(__file__).with_name("snapshots")


def screen_of(app):
    return "".join(strip.text.rstrip() + "\n" for strip in app.screen._compositor.render_strips())


def drive(app, *actions, size=(80, 24)):
    """An action is a key's name, or a coroutine function of the pilot. Returns the last screen."""

    async def run():
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            for action in actions:
                await (pilot.press(action) if isinstance(action, str) else action(pilot))
            await pilot.pause()
            return screen_of(app)

    return asyncio.run(run())


def check_snapshot(name, screen):
    path = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(screen, encoding="utf-8")
    assert screen == path.read_text(encoding="utf-8")
