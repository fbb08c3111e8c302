"""Runs a command in this process's Windows console: `console.py REPORT KEYS COMMAND...`.

The keys are typed ahead. The report is JSON, with the exit status and what is then on the screen.
"""

import ctypes
import json
import msvcrt
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

KEY_EVENT, ENTER_KEY = 1, 13
report, keys, *command = sys.argv[1:]
kernel, count = ctypes.windll.kernel32, ctypes.byref(ctypes.c_ulong())
kernel.SetConsoleCtrlHandler(None, False)  # Ignoring Ctrl-C is inherited.
signal.signal(signal.SIGINT, lambda *_: None)

keyboard, screen = (os.open(name, os.O_RDWR) for name in ("CONIN$", "CONOUT$"))
keyboard_handle, screen_handle = (
    ctypes.c_void_p(msvcrt.get_osfhandle(each)) for each in (keyboard, screen)
)
for key in map(ord, keys):
    event = struct.pack("HiHHHHI", KEY_EVENT, 1, 1, key * (key == ENTER_KEY), 0, key, 0)
    kernel.WriteConsoleInputW(keyboard_handle, event, 1, count)
status = subprocess.call(command, stdin=keyboard, stdout=screen, stderr=screen)
shown = ctypes.create_unicode_buffer(20_000)
kernel.ReadConsoleOutputCharacterW(screen_handle, shown, len(shown) - 1, 0, count)
Path(report).write_text(json.dumps([status, shown.value]))
