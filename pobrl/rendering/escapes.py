"""Keep other people's text from acting on the terminal or document that shows it."""

import re

from summ_env.paragraphs import on_one_line

# Control codes but for tab and line feed, the overrides that reorder a line, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$]|^[#+=-]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?!\S)")


def plain(text: str) -> str:
    r"""``text`` with each control code spelt out as JSON spells it, such as ``\u001b``."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def markdown(text: str) -> str:
    """``text`` as one line of Markdown that displays as it reads."""
    line = _MARKUP.sub(r"\\\g<0>", plain(on_one_line(text)))
    return _LIST_NUMBER.sub(r"\1\\\2", line)
