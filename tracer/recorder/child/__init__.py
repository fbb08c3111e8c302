"""The part of the recorder that runs inside the script's process.

It starts before the script does, so it imports only modules that are built in or quick to load,
and all of them up front: a later import could find one of the script's own files instead.
"""
