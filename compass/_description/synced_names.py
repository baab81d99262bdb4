"""The names of synced methods. A method keeps its name, and a new method never takes another's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from itertools import chain, count

from compass._description import catalogue
from compass._model.definition import normal
from compass._model.listing import Listing


def synced_names(arrivals: Mapping[str, str], synced: Mapping[str, Listing], origin: str) -> dict[str, str]:
    """The name for each label. `arrivals` maps the labels of one source, as they are written, to their plain text."""
    by_label = {listing.label: key for key, listing in synced.items()}
    # A label that the source no longer has may have been given another citation.
    relabelled = {_title(m.label): key for key, m in synced.items() if m.source == origin and m.label not in arrivals}
    names = {}
    for label, text in arrivals.items():
        twin = catalogue.named(_slug(_title(text)), catalogue.bundled().values())
        if twin and not twin.model_labelled:
            names[label] = twin.key
        elif name := by_label.get(label) or relabelled.pop(_title(label), None):
            names[label] = name

    choices = {label: _choices(text) for label, text in arrivals.items() if label not in names}
    wanted = Counter(name for options in choices.values() for name in set(map(normal, options)))
    taken = {normal(name) for name in (*synced, *names.values())}
    for label, options in choices.items():
        undisputed = [name for name in options if wanted[normal(name)] == 1]
        candidates = chain(undisputed, options[-1:], (f"{options[-1]}-{number}" for number in count(2)))
        names[label] = next(name for name in candidates if normal(name) not in taken)
        taken.add(normal(names[label]))
    return names


def first_word(text: str) -> str:
    return _slug([*text.split(), ""][0])


def _choices(text: str) -> list[str]:
    """The names to try, shortest first: "deep", "deep-slda", "deep-slda-doe-2020".

    "ER ACE" leaves "er" to the bundled ER.
    """
    first, title = first_word(text), _slug(_title(text))
    is_another_method = first != title and catalogue.named(first, catalogue.bundled().values())
    return [name for name in ("" if is_another_method else first, title, _slug(text)) if name]


def _title(label: str) -> str:
    """A label without its citation or remark."""
    return re.split(r"[\s~]+(?:[(\[]|\\\w*cite)", label, flags=re.I)[0].strip()


def _slug(text: str) -> str:
    words = (re.sub(r"[^\w+.-]", "", word).strip("._-") for word in text.lower().split())
    return "-".join(filter(None, words))
