"""Which environment variables hold secrets. The child imports this, so it imports nothing."""

_LONG_VALUE = 8
_WORDS = frozenset(("PASS", "PWD", "PW"))
_ENDINGS = ("KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL")
_PARTS = ("APIKEY", "SECRETKEY", "PRIVATEKEY", "ACCESSKEY", "PASSWORD")
_HARMLESS_WORDS = frozenset("DONKEY HOCKEY HOTKEY JOCKEY MONKEY TURKEY WHISKEY".split())
_PLACES = frozenset("DIR DIRECTORY FILE FOLDER PATH".split())
"""A name that ends in one of these says where a secret is kept."""


def is_secret(name: str, value: str) -> bool:
    if len(value) < _LONG_VALUE or name == "PWD":
        return False
    words = _words_of(name)
    return any(map(_suggests_secret, words)) and words[-1] not in _PLACES


def _words_of(name: str) -> list[str]:
    """Of `API_KEY_2` and of `apiKey` alike."""
    letters = (
        (" " + letter if letter.isupper() and before.islower() else letter)
        if letter.isalpha()
        else " "
        for before, letter in zip(" " + name, name, strict=False)
    )
    return "".join(letters).upper().split()


def _suggests_secret(word: str) -> bool:
    singular = word.removesuffix("S")
    return (
        word in _WORDS
        or (singular.endswith(_ENDINGS) and singular not in _HARMLESS_WORDS)
        or any(part in word for part in _PARTS)
    )
