"""Citations as author-year text, from a .bib file."""

from __future__ import annotations

import logging
import re
from pathlib import Path

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares import names
from bibtexparser.model import DuplicateBlockKeyBlock, Entry

from compass._base import limits
from compass._base.errors import Place, error, show, suggest
from compass._base.notices import warn
from compass._base.reading import read_text, shown
from compass._description.labels.raw import untouched
from compass._model.label import Citation

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # Broken entries are reported here.

_BARE = {"citealp": "{0}, {1}", "citealt": "{0} {1}", "citeauthor": "{0}", "citeyear": "{1}"}


class Bibliography:
    def __init__(self, path: Path) -> None:
        self.name = shown(path)
        library = parse_string(read_text(path, limits.BIB_BYTES))
        self.entries = library.entries_dict
        self.repeated = {block.key for block in library.failed_blocks if isinstance(block, DuplicateBlockKeyBlock)}
        self.broken = [block for block in library.failed_blocks if not isinstance(block, DuplicateBlockKeyBlock)]
        if not self.entries:
            place = self._place(self.broken[0].start_line if self.broken else None)
            raise error("The file has no BibTeX entry that can be read.", "Check its braces and commas.", place)
        for block in self.broken:
            warn(
                "This entry cannot be read, and is left out. Check its braces and commas.",
                self._place(block.start_line),
            )

    def words(self, citation: Citation) -> str:
        """As natbib prints it in its author-year style."""
        works = [self._work(key) for key in citation.keys]
        before, after = ("", "", *citation.notes)[-2:]
        before, after = before and before + " ", after and ", " + after
        command = citation.command.lower()
        if command in ("citet", "textcite"):
            ends = [""] * (len(works) - 1) + [after]
            return "; ".join(f"{who} ({before}{year}{end})" for (who, year), end in zip(works, ends, strict=True))
        form = _BARE.get(command.removesuffix("par"), "{0}, {1}")
        text = before + "; ".join(form.format(*work) for work in works) + after
        return text if command in _BARE else f"({text})"

    def _place(self, index: int | None) -> Place:
        return Place(self.name, None if index is None else index + 1)

    def _work(self, key: str) -> tuple[str, str]:
        entry = self.entries.get(key)
        if entry is None:
            for block in self.broken:
                if re.match(rf"\s*@\w+\s*[{{(]\s*{re.escape(key)}\b", block.raw or ""):
                    raise error(
                        f"The entry {show(key)} cannot be read.",
                        "Check its braces and commas.",
                        self._place(block.start_line),
                    )
            nearest = suggest(key, self.entries)
            fix = nearest if nearest.endswith("?") else "Add the entry, or correct the key."
            raise error(f"The citation key {show(key)} is not in {self.name}.", fix)
        place = self._place(entry.start_line)
        if key in self.repeated:
            warn(f"The key {show(key)} stands more than once; as in BibTeX, the first counts.", place)
        people, year = self._field(entry, "author", "editor"), _readable(self._field(entry, "year"))
        year = year or self._field(entry, "date")[:4]
        if not people or not year:
            lacking = "year" if people else "author"
            raise error(f"The entry {show(key)} has no {lacking}.", f"Add the field {lacking}.", place)
        try:
            parts = [names.parse_single_name_into_parts(name) for name in names.split_multiple_persons_names(people)]
        except names.InvalidNameError:
            raise error(f"The names in {show(key)} cannot be read.", 'Separate people with "and".', place) from None
        surnames = [_readable(" ".join([*part.von, *part.last])) for part in parts]
        if len(surnames) > 2 or surnames[-1] == "others":
            return f"{surnames[0]} et al.", year
        return " and ".join(surnames), year

    def _field(self, entry: Entry, *wanted: str) -> str:
        own = {field.key.lower(): str(field.value).strip() for field in entry.fields}
        parent = self.entries.get(own.get("crossref", ""))
        inherited = {field.key.lower(): str(field.value).strip() for field in (parent.fields if parent else ())}
        return next((fields[name] for name in wanted for fields in (own, inherited) if fields.get(name)), "")


def _readable(tex: str) -> str:
    return "".join(filter(str.isprintable, untouched(" ".join(tex.split())).text))
