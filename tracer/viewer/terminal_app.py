"""What the full-screen apps share: the terminal's own colours, and a tidy end to any signal."""

import asyncio
import gc
import signal
from typing import TypeVar

from textual.app import App

Result = TypeVar("Result")

BASE_CSS = """
Screen { background: ansi_default; color: ansi_default; overflow: hidden; }
Static { height: 1; background: ansi_default; color: ansi_default; text-wrap: nowrap;
    link-color: ansi_default; link-style: none; link-background: ansi_default;
    link-color-hover: ansi_default; link-background-hover: ansi_default;
    link-style-hover: underline; }
"""


class TerminalApp(App[Result]):
    """A full-screen app in the terminal's own colours."""

    ENABLE_COMMAND_PALETTE = False

    def __init__(self) -> None:
        super().__init__(ansi_color=True)

    def show(self) -> Result | None:
        """Run until the user leaves, and restore the terminal."""

        def leave(number: int, frame: object) -> None:
            asyncio.get_running_loop().call_soon_threadsafe(self.exit)

        previous = {each: signal.signal(each, leave) for each in (signal.SIGINT, signal.SIGTERM)}
        gc.freeze()  # Or a collection would walk a whole trace in the middle of a key press.
        try:
            return self.run()
        finally:
            gc.unfreeze()
            for number, handler in previous.items():
                signal.signal(number, handler)
