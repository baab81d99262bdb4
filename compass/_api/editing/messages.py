"""Problems and notices as the page shows them: with the path of their place, and without the command line's flags."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from compass._base.errors import Place, Problem
from compass._base.notices import CompassNotice, CompassWarning

# Messages about result files name a key, and then its flag in brackets: "head" (--head NME).
_FLAG = re.compile(r" \(--[^()]*\)")


def problem_views(problems: Iterable[Problem]) -> list[dict[str, Any]]:
    plain = (replace(problem, terminal="") for problem in problems)
    return [_view("error", str(one), str(replace(one, place=Place())), one.place, "") for one in plain]


def notice_views(notices: Iterable[CompassWarning]) -> list[dict[str, Any]]:
    views = []
    for notice in notices:
        parts, kind = notice.parts._replace(terminal=""), "note" if isinstance(notice, CompassNotice) else "warning"
        views.append(_view(kind, str(parts), str(parts._replace(place=None)), parts.place or Place(), parts.key))
    return views


def _view(kind: str, text: str, message: str, place: Place, key: str) -> dict[str, Any]:
    """`text` starts with the place, as in "a.csv:3: ...". `message` is the same without the place."""
    return {
        "kind": kind,
        "text": _FLAG.sub("", text),
        "message": _FLAG.sub("", message),
        "file": place.file,
        "path": place.path,
        "key": key,
    }
