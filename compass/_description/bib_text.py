"""The TeX of a name or a year in a .bib file, as readable text."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

from compass._base import limits
from compass._base.errors import error, show

_COMMAND = re.compile(r"\\(?:([A-Za-z]+)\s*|.)")
_DEFINITION = re.compile(
    r"\\(?:(?:re)?new|provide)command\*?\s*\{?\s*\\([A-Za-z]+)\s*\}?\s*(?:\[(\d)\])?\s*(?=\{)"
    r"|\\g?def\s*\\([A-Za-z]+)\s*((?:#\d)*)(?=\{)"
)
_UNPRINTED = "relax protect unskip rm sf tt bf it sl sc em"
_USUAL = {
    **dict.fromkeys(_UNPRINTED.split(), (0, "")),
    # Documents often define these themselves, to steer the sorting.
    **dict.fromkeys(("noopsort", "noop", "sortnoop", "SortNoop", "NOOP"), (1, "")),
    **dict.fromkeys(("mbox", "hbox", "text", "textsf", "texttt", "textnormal", "textup"), (1, "#1")),
    "TeX": (0, "TeX"),
    "LaTeX": (0, "LaTeX"),
}


class BibText:
    def __init__(self, preamble: str) -> None:
        """`preamble` is the file's @preamble, whose macros names and years may use."""
        self._macros: dict[str, tuple[int, str]] = {}
        for match in _DEFINITION.finditer(preamble):
            name, count = match[1] or match[3], int(match[2] or 0) or (match[4] or "").count("#")
            if name not in _USUAL and not _is_known(name):  # Such a definition only stands in for a missing package.
                self._macros.setdefault(name, (count, _argument(preamble, match.end())[0]))
        self._macros |= _USUAL

    def readable(self, tex: str) -> str:
        """The text that the TeX prints. An unknown macro is an error, to which the caller adds the place."""
        expanded = self._expanded(tex)
        for command in _COMMAND.finditer(expanded):
            if command[1] and not _is_known(command[1]):
                raise error(
                    f"The text of \\{command[1]} in {show(tex)} is not known.",
                    "Write the text out, or define the macro with \\newcommand in a @preamble of this file.",
                )
        if re.search(r"[\\$`]|--|''", expanded):
            try:
                expanded = LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)([&%])", r"\\\1", expanded))
            except Exception:  # pylatexenc raises assorted errors on TeX that it half understands.
                raise error(f"The TeX of {show(tex)} cannot be read.", "Write the text out.") from None
        words = re.sub("[{}]", "", expanded).replace("~", " ").split()
        return unicodedata.normalize("NFC", "".join(filter(str.isprintable, " ".join(words))))

    def _expanded(self, tex: str) -> str:
        text = tex
        for _ in range(limits.NESTING):
            command = next((found for found in _COMMAND.finditer(text) if found[1] in self._macros), None)
            if command is None:
                return text
            count, body = self._macros[command[1]]
            end, arguments = command.end(), {}
            for number in range(1, count + 1):
                arguments[f"#{number}"], end = _argument(text, end)
            filled = [arguments.get(part, part) for part in re.split(r"(#\d)", body)]
            if sum(map(len, filled)) > limits.LABEL_CHARACTERS:
                break
            text = f"{text[: command.start()]}{{{''.join(filled)}}}{text[end:]}"
        raise error(f"The macros in {show(tex)} expand too far.", "Write the text out.")


@cache
def _is_known(macro: str) -> bool:
    return get_default_latex_context_db().get_macro_spec(macro) is not None


def _argument(tex: str, start: int) -> tuple[str, int]:
    """The group or the single token at `start`, and where it ends."""
    depth = 0
    for token in re.compile(r"\\[A-Za-z]+|\\.|\S").finditer(tex, start):
        if not depth:
            start = token.start()
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth <= 0:
            return (tex[start + 1 : token.start()] if token[0] == "}" else token[0]), token.end()
    return "", len(tex)
