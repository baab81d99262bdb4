"""What the real BibTeX and natbib print."""

import re
import shutil
import unicodedata
from pathlib import Path

from tests.helpers import write
from tests.helpers.tex import document, log_of, run, text_of


def typeset_citations(bib, keys, commands):
    """The text of each command, in a document with the style plainnat that cites `keys` and nothing else."""
    shutil.copy(bib, "cited.bib")
    write("doc.aux", "".join(f"\\citation{{{key}}}\n" for key in keys) + "\\bibstyle{plainnat}\n\\bibdata{cited}\n")
    run("bibtex", "-min-crossrefs=100000", "doc")
    bbl = Path("doc.bbl").read_text(encoding="utf-8", errors="replace")
    # The references themselves are left out, since those of a public file need packages of their own.
    start = bbl[: bbl.index(r"\bibitem")]
    items = "\n".join(re.findall(r"^\\bibitem\[.*?\]\{[^{}\s]+\}$", bbl, re.M | re.S))
    definitions, opening = start.split(r"\begin{thebibliography}")
    lines = "".join(f"\\hbox{{@@ {command} @@}}\n" for command in commands)
    body = f"{lines}\\begin{{thebibliography}}{opening}{items}\n\\end{{thebibliography}}"
    packages = r"\usepackage[round]{natbib}\usepackage[paperwidth=200cm]{geometry}\providecommand\natexlab[1]{#1}"
    Path("doc.aux").unlink()
    log_of(document(definitions + "\n" + body, packages=packages), "xelatex")
    log_of(None, "xelatex")
    printed = re.findall("@@(.*?)@@", text_of("doc.pdf"), re.S)
    assert len(printed) == len(commands)
    return [comparable(text) for text in printed]


def comparable(text):
    """Without the spaces that a PDF does not keep, and with one form of apostrophe."""
    return "".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())
