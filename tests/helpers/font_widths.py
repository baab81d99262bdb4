"""Measures the export font with typst, for compass/_data/fonts/widths.json."""

import json

import typst

RANGES = (
    (0x20, 0x7F),
    (0xA0, 0x250),
    (0x370, 0x460),
    (0x2010, 0x2045),
    (0x2100, 0x2139),
    (0x2190, 0x22C6),
    (0x1D49C, 0x1D56C),
)
STYLES = {"regular": (400, "normal"), "italic": (400, "italic"), "bold": (700, "normal"), "bolditalic": (700, "italic")}


def measure():
    table = {}
    for name, (weight, style) in STYLES.items():
        codes = "+".join(f"range({start}, {stop})" for start, stop in RANGES)
        source = f"""
            #set text(font: ("Libertinus Serif", "New Computer Modern Math"), size: 1000pt, fallback: false,
                      kerning: false, ligatures: false, weight: {weight}, style: "{style}")
            #let advance(code) = measure("x" + str.from-unicode(code) + "x").width - measure("xx").width
            #context [#metadata(({codes}).map(code => advance(code).pt()))<widths>]
        """
        found = iter(json.loads(typst.query(source.encode(), "<widths>", "value", True, ignore_system_fonts=True)))
        table[name] = {start: " ".join(str(round(next(found))) for _ in range(start, stop)) for start, stop in RANGES}
    return json.dumps(table, indent=1) + "\n"
