"""`compare`."""

from __future__ import annotations

import re
from typing import Any, Literal, overload

from compass._api.compass import AnyPath, Input, as_input
from compass._base.errors import Place, Problems, error, show, suggest
from compass._build.loading import read_inputs
from compass._description.parse import is_file, open_input, top_level
from compass._model.comparison import Comparison
from compass._model.method import Description
from compass._tables.comparison import comparison_data, comparison_text

_FORMATS = ("text", "json", "markdown", "latex")


@overload
def compare(
    a: Input, b: Input, *, format: None = None, definition: AnyPath | None = None, raw_tex: bool = False
) -> dict[str, Any]: ...
@overload
def compare(
    a: Input,
    b: Input,
    *,
    format: Literal["text", "json", "markdown", "latex"],
    definition: AnyPath | None = None,
    raw_tex: bool = False,
) -> str: ...
def compare(
    a: Input, b: Input, *, format: str | None = None, definition: AnyPath | None = None, raw_tex: bool = False
) -> dict[str, Any] | str:
    """Where two set-ups differ, and what each method must still report for a fair comparison.

    `a` and `b` are catalogue names, descriptions, dicts or `Entry` objects; "compass.json#2" is a description's second
    entry. Returns the data of the JSON format, or text in the `format` that is named.
    """
    if format is not None and format not in _FORMATS:
        raise error(f"{show(format)} is not a format for a comparison.", suggest(str(format), _FORMATS))
    comparison, whole = _read(a, b, definition, raw_tex)
    return comparison_data(comparison) if format is None else comparison_text(comparison, format, whole.options.venue)


def compared(a: str, b: str, form: str, definition: str | None, raw_tex: bool) -> tuple[str, Description]:
    """The text, and all that was read for it."""
    comparison, whole = _read(a, b, definition, raw_tex)
    return comparison_text(comparison, form, whole.options.venue), whole


def _read(a: Input, b: Input, definition: AnyPath | None, raw_tex: bool) -> tuple[Comparison, Description]:
    picks = [_pick(source) for source in (a, b)]
    is_one_input = isinstance(picks[0][0], str) and picks[0][0] == picks[1][0]
    # Standard input can be read only once.
    sources = [open_input(source)[0] if source == "-" else source for source, _ in picks[: 1 if is_one_input else 2]]
    whole = read_inputs(sources, definition=definition, raw_tex=raw_tex)
    first = len(top_level(open_input(sources[0])[0], "entries"))
    parts = whole.methods[:first], whole.methods[0 if is_one_input else first :]
    problems, chosen = Problems(), []
    for (source, number), methods in zip(picks, parts, strict=True):
        if (number is None and len(methods) != 1) or (number is not None and not 1 <= number <= len(methods)):
            name = source if isinstance(source, str) else ""
            choices = ", ".join(f"{name}#{index} ({method.label.text})" for index, method in enumerate(methods[:12], 1))
            fix = "Add one." if not methods else f"Name one: {choices}." if name else "Pass one of its entries."
            problems.add(f"It has {len(methods)} entries.", fix, Place(name or None))
        else:
            chosen.append(methods[(number or 1) - 1])
    problems.raise_any()
    return Comparison(whole.definition, *chosen), whole


def _pick(source: Input) -> tuple[Any, int | None]:
    numbered = re.fullmatch(r"(.+)#([0-9]{1,9})", source) if isinstance(source, str) and not is_file(source) else None
    return (numbered[1], int(numbered[2])) if numbered else (as_input(source), None)
