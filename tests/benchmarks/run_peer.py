"""Run a script under another tracer, following all of its functions: run_peer.py PEER SCRIPT

Each peer writes its trace to a file, as `tracer record` does, and shortens values as it likes.
"""

import sys
import tempfile


def main(peer, path, log):
    sys.argv = [path]
    with open(path) as file:
        code = compile(file.read(), path, "exec")
    namespace = {"__name__": "__main__", "__file__": path}
    if peer == "nothing":

        def hook(frame, event, arg):
            return hook

        sys.settrace(hook)
        exec(code, namespace)
    elif peer == "hunter":
        import hunter

        actions = [hunter.CodePrinter(stream=log), hunter.VarsSnooper(stream=log)]
        with hunter.trace(filename=path, actions=actions):
            exec(code, namespace)
    elif peer == "space_tracer":
        from space_tracer.main import TraceRunner

        runner = TraceRunner()
        runner.message_limit = runner.max_width = None
        command = ["space_tracer", "--millisecond_limit", "0", "--traced_file", path, path]
        sys.stdin = open(path)  # noqa: SIM115
        report = runner.trace_command(command)
        log.write(report)
        if runner.return_code or "RuntimeError: live coding" in report:
            raise SystemExit("space_tracer stopped early")
        print("RESULT: in its report")
    else:
        if peer == "snoop":
            import snoop

            tracing = snoop.Config(out=log, color=False).snoop()
        else:
            import pysnooper

            tracing = pysnooper.snoop(log, color=False)
        # Both are told to follow the script's own code and nothing else, as tracer does.
        pending = [code]
        for each in pending:
            pending += [inner for inner in each.co_consts if hasattr(inner, "co_code")]
        tracing.target_codes.update(pending)
        with tracing:
            tracing.target_frames.clear()
            exec(code, namespace)


with tempfile.TemporaryFile("w") as log:
    main(*sys.argv[1:3], log)
    sys.settrace(None)
