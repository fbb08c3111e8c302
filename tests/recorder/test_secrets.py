"""No password or key reaches a trace, and masking one damages nothing else."""

import json
import os
import subprocess
import sys
import time
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tracer
from tracer.recorder.protocol import MASK
from tracer.recorder.run import RunOptions, run_unmasked, without_secrets
from tracer.recorder.secrets.finding import Finder
from tracer.recorder.secrets.names import is_secret
from tracer.recorder.secrets.pieces import Texts, mask_stream

SECRET = "zq7-Xylophone-4410"
AWKWARD = "Xylophone's \"é\\ 4410"
needs_terminal = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
EVERYWHERE = """
    import array, json, pathlib, re, sys, types, urllib.parse
    import numpy as np
    class Account:
        def __init__(self, word):
            self.word = word
    def check(word):
        return word, [word]
    header = f"Bearer {secret}, and then enough text to be stored as an object"
    nested = {secret: [(secret, 1), {secret}], "bytes": secret.encode()}
    spelled = repr(repr(secret)), json.dumps(secret), ascii(secret), urllib.parse.quote(secret)
    others = Account(secret), types.SimpleNamespace(**{secret: 1}), np.array([secret])
    found, error, buffer = re.match(".*", secret), KeyError(secret), bytearray(secret.encode())
    buffer += b"!"
    letters = array.array("w" if "w" in array.typecodes else "u", secret)
    letters.insert(0, "<")
    check(secret)
    print("it is", secret, nested)
    print(secret, file=sys.stderr)
    sys.stdout.buffer.write(secret.encode())
    raise ValueError(f"bad {secret!r}")
"""


def last(trace):
    return trace.variables_at(len(trace.steps))


def assert_hidden(trace, folder):
    for format in ("json", "csv", "md", "html"):
        trace.export(folder / f"export.{format}")
        assert "Xylophone" not in (folder / f"export.{format}").read_text(encoding="utf-8")
    states = [trace.variables_at(step) for step in range(len(trace.steps) + 1)]
    assert "Xylophone" not in f"{states} {trace.output}"


@pytest.mark.parametrize("secret", [SECRET, AWKWARD])
@pytest.mark.parametrize(
    "source", ["os.environ['SERVICE_TOKEN']", "getpass.getpass()", "set by the script"]
)
def test_a_secret_is_masked_everywhere(source, secret, write, tmp_path, monkeypatch):
    if source.startswith("os"):
        monkeypatch.setenv("SERVICE_TOKEN", secret)
    elif source.startswith("set"):
        source = "input(); os.environ['db_password'] = secret; del os.environ['db_password']"
    script = write(f"    import getpass, os\n    secret = {source}{EVERYWHERE}")
    trace = tracer.record(script, script, stdin=secret + "\n")
    assert_hidden(trace, tmp_path)
    assert last(trace)["header"].startswith(f"'Bearer {MASK}, and then")
    assert last(trace)["buffer"] == f"bytearray(b'{MASK}!')"
    assert trace.end.message == f"ValueError: bad '{MASK}'"


def test_record_passes_the_real_output_and_saves_none(write, cli, tmp_path):
    write("import os\nfor letter in os.environ['API_KEY']:\n    print(end=letter)")
    assert cli("record", "script.py", "-o", "t.json", API_KEY=SECRET).stdout == SECRET
    assert tracer.load(tmp_path / "t.json").output == MASK


@pytest.mark.parametrize(
    "name",
    "API_KEY OPENAI_API_KEY apiKey APIKEY GITHUB_TOKEN TOKEN_2 AWS_SECRET_ACCESS_KEY SECRET_KEY_BASE"
    " PGPASSWORD DB_PASS MYSQL_PWD client.secrets".split(),
)
def test_names_of_secrets(name):
    assert is_secret(name, SECRET)
    assert not is_secret(name, "true")


@pytest.mark.parametrize(
    "name",
    "KEYBOARD_LAYOUT PWD OLDPWD PATH MONKEY TOKENIZERS_PARALLELISM SECRETARY PASSENGER SSH_KEY_PATH"
    " PYTHON_KEYRING_BACKEND SSH_ASKPASS _".split(),
)
def test_harmless_names(name):
    assert not is_secret(name, SECRET)


def test_a_run_without_the_secret_is_not_parsed(write, monkeypatch):
    monkeypatch.setenv("API_KEY", SECRET)
    run = run_unmasked(write("import os\nprint(len(os.environ))"), RunOptions(stdin=b""))
    assert SECRET in run.secrets
    assert without_secrets(run, {SECRET}) is run


def test_a_value_from_before_it_was_asked_for(record, tmp_path):
    source = f"""
        from getpass import getpass
        é = "{SECRET}"; right = getpass() == é  # It is {SECRET}.
        print(right)
    """
    trace = record(source, stdin=SECRET)
    assert_hidden(trace, tmp_path)
    assert (last(trace)["é"], trace.output, trace.steps[2].input) == (
        f"'{MASK}'",
        "True\n",
        MASK + "\n",
    )
    recording = json.loads((tmp_path / "export.json").read_bytes())["recording"]
    line = recording["files"][0]["source"].split("\n")[1].encode()
    on_line = [row for row in recording["statements"] if row["line"] == 2]
    assert {line[row["column"] : row["end_column"]].decode() for row in on_line} == {
        f'é = "{MASK}"',
        "right = getpass() == é",
    }


def test_a_key_of_several_lines_in_the_source(record, tmp_path):
    key = "Xylophone line number one\nXylophone line number two"
    trace = record(f'import os\nos.environ["KEY"] = key = """{key}"""\nlines = key.split("\\n")')
    assert_hidden(trace, tmp_path)
    assert [step.line for step in trace.steps] == [1, 2, 4]


@pytest.mark.parametrize(
    "answer", ["a", "b", "1", "n", ",", '"', "int", "word", "value", "password", "ValueError"]
)
def test_a_short_or_common_answer_garbles_nothing(answer, record):
    source = """
        import getpass
        class word:
            def __init__(a): a.value = 1
        password = getpass.getpass()
        a, b, kind, fruit = word(), b"x", int, "banana"
        print(f"{password}", len(password), end="\\n", sep="=")
        raise ValueError
    """
    trace, unmasked = record(source, stdin=answer), record(source, stdin="?" * len(answer))
    assert last(trace) == last(unmasked)
    assert last(trace)["password"] == f"'{MASK}'"
    assert trace.end.message == "ValueError"
    assert [step.line for step in trace.steps] == [step.line for step in unmasked.steps]


def test_a_pin_as_a_number(record, tmp_path):
    source = """
        import getpass, numpy as np
        pin = int(getpass.getpass())
        others = [float(pin), (pin, 7), np.array([pin, 7]), np.int64(pin), pin == 4815162]
    """
    trace = record(source, stdin="4815162")
    for format in ("json", "html"):
        trace.export(tmp_path / f"export.{format}")
        assert "4815162" not in (tmp_path / f"export.{format}").read_text(encoding="utf-8")
    assert last(trace)["others"] == (
        f"[{MASK}, ({MASK}, 7), array([{MASK}, 7]), np.int64({MASK}), True]"
    )


def test_strings_that_are_stored_as_edits(record, tmp_path):
    source = """
        import getpass
        text = "." * 200
        text += getpass.getpass()
        for _ in range(3):
            text += "ab"
            text = "<" + text
            text = text[:-1]
            text = text[2:]
    """
    trace = record(source, stdin=SECRET)
    assert_hidden(trace, tmp_path)
    assert -13 in json.loads((tmp_path / "export.json").read_bytes())["recording"]["log"]
    assert last(trace)["text"] == repr("." * 197 + MASK + "aaa")


WORDS = st.lists(st.sampled_from(["abcd", "ab", "cd", "q", ".", "..........."])).map("".join)


@settings(max_examples=300)
@given(WORDS, st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), WORDS, WORDS)))
def test_an_edit_of_a_masked_string_is_the_masked_result(real, edits):
    finder = Finder(["abcd", "q"])
    texts, shown = Texts(finder, Counter(range(len(edits)))), finder.mask(real)
    texts.add(0, real, shown)
    for source, (start, cut, before, after) in enumerate(edits):
        start = min(start, len(real))
        stop = max(len(real) - cut, start)
        real = before + real[start:stop] + after
        start, stop, before, after = texts.edit(source + 1, source, start, stop, before, after)
        assert 0 <= start <= stop <= len(shown)
        shown = before + shown[start:stop] + after
        assert shown == finder.mask(real)


@settings(max_examples=300)
@given(st.lists(WORDS))
def test_output_is_masked_across_its_pieces(pieces):
    masked = mask_stream(pieces, Finder(["abcd"]))
    assert ("".join(masked), len(masked)) == ("".join(pieces).replace("abcd", MASK), len(pieces))


@pytest.mark.parametrize(
    ("result", "match", "verdict"),
    [
        ("first", True, "The results match."),
        ("second", False, "The results differ in a masked value."),
        ("[first]", False, "The results differ"),
    ],
)
def test_the_verdict_is_on_the_real_results(result, match, verdict, write, tmp_path):
    asks = "from getpass import getpass\nfirst, second = getpass(), getpass()\n"
    script = write(asks + "print('RESULT:', first)")
    library = write(asks + f"print('RESULT:', {result})", "numpy_version.py")
    trace = tracer.record(script, library, stdin=f"{SECRET * 5}\nXylophone 2\n")
    assert (trace.library.match, trace.library.verdict[: len(verdict)]) == (match, verdict)
    assert_hidden(trace, tmp_path)


def test_a_secret_of_one_side_is_masked_in_the_other(write, tmp_path):
    library = write("import getpass\nprint(len(getpass.getpass()))", "numpy_version.py")
    trace = tracer.record(write("print(len(input()))"), library, stdin=SECRET)
    assert trace.library.match
    assert_hidden(trace, tmp_path)


def test_a_saved_trace_has_no_answer_to_give(write, tmp_path):
    script = write("import getpass\nprint(len(getpass.getpass()))")
    tracer.record(script, stdin=SECRET).save(tmp_path / "t.json")
    assert tracer.record(tmp_path / "t.json", script).library.match is None


ASKS = """
    import getpass
    name, word = input(), getpass.getpass("Word? ")
    print("RESULT:", name, len(word))
"""
EXPORT = "-m tracer export script.py --library script.py -o t.json --timeout 2"


@needs_terminal
@pytest.mark.parametrize("pipe", ["", "echo Ada | "])
def test_at_a_terminal(pipe, write, tmp_path):
    pexpect = pytest.importorskip("pexpect")
    write(ASKS)
    command = f"{pipe}'{sys.executable}' {EXPORT}"
    terminal = pexpect.spawn("sh", ["-c", command], cwd=tmp_path, timeout=60, encoding="utf-8")
    if not pipe:
        terminal.sendline("Ada")
    terminal.expect_exact("Word? ")
    time.sleep(4)
    terminal.sendline(SECRET)
    assert SECRET not in terminal.read()
    trace = tracer.load(tmp_path / "t.json")
    assert (trace.output, trace.library.match) == (f"RESULT: Ada {len(SECRET)}\n", True)
    assert_hidden(trace, tmp_path)


@needs_terminal
def test_without_a_terminal_it_is_as_in_plain_python(write, tmp_path):
    write(ASKS + "    getpass.getpass()\n")
    plain, traced = (
        subprocess.run(
            [sys.executable, *command.split()],
            input=f"Ada\n{SECRET}\n".encode(),
            capture_output=True,
            cwd=tmp_path,
            start_new_session=True,
        )
        for command in ("script.py", "-m tracer record script.py --library script.py -o t.json")
    )
    assert (traced.stdout, traced.stderr) == (plain.stdout, plain.stderr)
    trace = tracer.load(tmp_path / "t.json")
    assert trace.library.output == trace.output
    assert_hidden(trace, tmp_path)
