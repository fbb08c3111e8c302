"""The part of the recorder that runs inside the script's process.

It starts before the script does, so it imports only modules that are built in or quick to load,
and all of them up front: a later import could find one of the script's own files instead.

Its folders are layers, and each imports only from those after it: `process`, `hook`, `shortcuts`,
`source`, `objects`. docs/recorder.md follows one change through them, and explains their words.
"""
