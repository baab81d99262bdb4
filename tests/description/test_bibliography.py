"""Citations from a .bib file, against what the real BibTeX and natbib print."""

import re
from pathlib import Path

import pytest

import compass
from compass._base.notices import collect
from compass._description.bibliography import Bibliography
from compass._description.labels import read_label
from tests.helpers import EXAMPLES, lacking, read, write
from tests.helpers.bibtex import comparable, typeset_citations
from tests.helpers.tex import run

OWN = r"""
@preamble{"\newcommand{\noopsort}[1]{}" # "\def\lab#1{The #1 Lab}"}
@string{an = "Doe, An"}
@STRING{Both = AN # " and " # {Poe, Al}}
@string{century = 20}
@article{joined, author = an # " and Roe, Jo", year = century # "01"}
@article{nested, author = both, year = 2002}
@string{an = "Moe, Em"}
@article{redefined, author = an, year = 2003}
@article{quote, title = "A {"quoted, title} # here", author = "Quote, A", year = "2003"}
@article{hash, author = {{Team \#1}}, year = 2003}
@article{berg, author = {{\noopsort{berg}}van Berg, Jo}, year = {{\noopsort{b}}2004}}
@article{berg2, author = {Jo {\noopsort{berg}}van Berg and {\relax Th}ompson, Al}, year = 2004}
@article{macro, author = {{\lab{Big}}}, year = 2004}
@article{accents, author = "M{\"u}ller, A. AND \v{S}im{\'a}k, B.", year = 2005}
@article{letters, author = {{\L}ukasz Wa{\ss}er and Ren\'{e} D{\'\i}az}, year = 2005}
@article{junior, author = {de la Cruz, Jr., Ann and Jean-Paul O'Neil-Smith}, year = 2005}
@article{company, author = {{Barnes and Noble} and others}, year = 2005}
@article(round, AUTHOR = {Ann~Round
   and Bo   Tie}, Year = "2006")
@article{twice, author = {First, A}, url = {a}, url = {b}, year = 2007, Author = {Second, B}, year = 1999}
@inproceedings{child, author = {Child, A}, crossref = {PARENT}}
@inproceedings{orphan, crossref = {parent}, year = 2009}
@proceedings{volume, author = {Writer, A}, editor = {Editor, B}, year = 2008}
@article{MixedCase, author = {Case, A}, year = 2008}
@article{z19, author = {Same, A and Alt, B and C, C}, title = {Z}, year = 2019}
@article{y19, author = {Same, A and Zed, B and C, C}, title = {A}, year = 2019}
@article{x19, author = {Same, A and Zed, B and C, C}, title = {B}, year = 2019}
@article{w19, author = {Same, A and others}, year = 2019}
@article{v20, author = {Same, A and others}, year = 2020}
@article{ven, author = {van de Ven, G and B, A and C, A}, year = 2020}
@book{parent, author = {Parent, A}, year = 2001}
"""
COMMANDS = [
    *(
        rf"\{command}{notes}{{{keys}}}"
        for command in ("citep", "citet", "citealp", "citealt", "citeauthor", "citeyear", "citeyearpar")
        for notes in ("", "[p.~3]", "[see][p.~3]")
        for keys in ("x19", "z19,y19,v20,ven", "ven,joined")
    ),
    *(r"\Citet{ven}", r"\Citep{ven,berg}", r"\citet*{ven,joined}", r"\citep*{company,z19}", r"\citeauthor*{ven}"),
]


def keys_of(text):
    found = re.findall(r"(?m)^@(\w+)\s*[{(]\s*([^,\s=]+),", text)
    return [key for kind, key in found if kind.lower() not in ("string", "preamble", "comment")]


def ours(bibliography, command):
    return comparable(read_label(command).with_citations(bibliography.words).text)


def test_our_own_files_agree_with_bibtex():
    text = OWN + read(EXAMPLES / "manuscript" / "references.bib")
    bib, keys = write("own.bib", text), [key.lower() for key in keys_of(text)]
    commands = [rf"\citealp{{{key}}}" for key in keys] + COMMANDS
    real = dict(zip(commands, typeset_citations(bib, keys, commands), strict=True))
    assert (real[r"\citealp{joined}"], real[r"\citealp{y19}"]) == ("DoeandRoe,2001", "Sameetal.,2019c")
    bibliography = Bibliography(bib, keys)
    assert {command: ours(bibliography, command) for command in commands} == real


# Where BibTeX garbles an entry of texbook1.bib, and we do not.
GARBLED = {
    *("Clark:texline", "Schrell:DTS93"),  # It prints the key, since it ignores the editor of a @misc.
    *("Gratzer:MT92", "Kopka:LE94b", "Kopka:LE94c"),  # natbib cuts a year at its closing bracket.
    "Tang:STAN-CS-81-848",  # "Chih-sung Tang" becomes "sung Tang".
}


@pytest.mark.parametrize(("name", "least"), [("xampl.bib", 28), ("texbook1.bib", 360)])
def test_public_files_agree_with_bibtex(name, least):
    """An entry without names or a year is refused, where BibTeX prints a part of its key."""
    bib = Path(run("kpsewhich", name).stdout.strip() or lacking(name))
    keys = [key for key in keys_of(read(bib)) if key not in GARBLED]
    commands = [rf"\citealp{{{key}}}" for key in keys]
    bibliography, printed, expected = Bibliography(bib, keys), {}, {}
    for command, real in zip(commands, typeset_citations(bib, keys, commands), strict=True):
        try:
            printed[command], expected[command] = ours(bibliography, command).upper(), real.upper()  # As in TeX's logo.
        except compass.CompassError as refusal:
            if not re.search("has no (author|year)", str(refusal)):
                raise
    assert printed == expected
    assert len(printed) >= least


def svg(bib, *keys):
    return compass.load(*({"label": "X", "cite": key} for key in keys)).to_svg(bib=write("refs.bib", bib))


def test_a_figure_letters_the_works_that_it_cites_and_names_their_namesakes():
    with pytest.warns(compass.CompassNotice, match='"z19" is cited with the same names and year as "x19", "w19"'):
        assert re.findall(r">X \((.*?)\)<", svg(OWN, "y19", "z19")) == ["Same et al., 2019b", "Same et al., 2019a"]
    with collect() as said:
        assert "(Same et al., 2020)" in svg(OWN, "v20")
    assert not said


def test_an_entrys_own_date_goes_before_the_year_of_its_parent():
    bib = "@inbook{a, author = {Doe, Jo}, date = {2005-03}, crossref = {b}}\n@book{b, year = 2001}"
    assert "(Doe, 2005)" in svg(bib, "a")


@pytest.mark.parametrize(
    ("bib", "message"),
    [
        ('@misc{a, author = an # " and Roe", year = 1}\n@string{an = "Doe"}', '"an", which no @string above'),
        ("@misc{a, author = {Doe}, crossref = {gone}}", 'the entry "gone" that its crossref names'),
        (r"@misc{a, author = {\ourlab}, year = 1}", r"refs.bib:1: The text of \ourlab"),
        (r'@preamble{"\def\x{\x\x}"}' "\n" r"@misc{a, author = {\x}, year = 1}", "expand too far"),
        ('@string{s = "0123456789"}\n' + "@string{s = s # s}\n" * 40, "over the limit"),
    ],
    ids=["string", "crossref", "macro", "endless macro", "endless string"],
)
def test_what_is_not_understood_is_refused(bib, message):
    with pytest.raises(compass.CompassError, match=re.escape(message)):
        svg(bib, "a")
