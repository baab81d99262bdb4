"""Reads a compiled plot back, and checks that the text of a scene has room."""

import itertools
import math

import numpy as np
import pdfplumber

from compass._layout import text
from compass._layout.compass.sheet import plot_sheet


def page_of(pdf, number=0):
    """The shapes, the upright words and all characters of a page."""
    with pdfplumber.open(pdf) as document:
        page = document.pages[number]
        words = [word for word in page.extract_words(x_tolerance=1.5) if word["upright"]]
        return page.curves + page.lines + page.rects, words, page.chars


def painted(shapes, color, key="stroking_color"):
    wanted = [part / 255 for part in bytes.fromhex(color[1:])]
    kind = "stroke" if key == "stroking_color" else "fill"
    return [s for s in shapes if s[kind] and np.shape(s[key]) == (3,) and math.dist(s[key], wanted) < 0.01]


def axes_of(shapes, words):
    """For a plot of one panel: a function from a point to its step and score, by the numbers at the ticks."""
    ticks = [s for s in shapes if len(s["pts"]) == 2 and 2 < math.dist(*s["pts"]) < 3]

    def fit(marks, direction):
        pairs = []
        for mark in marks:
            x, y = mark["pts"][0]
            word = min(words, key=lambda w: math.dist((x, y), ((w["x0"] + w["x1"]) / 2, (w["top"] + w["bottom"]) / 2)))
            pairs.append(((x, y)[direction], float(word["text"].replace("−", "-"))))
        line = np.poly1d(np.polyfit(*zip(*pairs, strict=True), 1))
        assert len(pairs) >= 3
        assert all(abs(line(at) - value) < 0.05 * abs(line.c[0]) for at, value in pairs), pairs
        return line

    step, score = fit([s for s in ticks if s["width"] < 0.1], 0), fit([s for s in ticks if s["height"] < 0.1], 1)
    return lambda point: (step(point[0]), score(point[1]))


def _corners(line):
    """Of the text as Times sets it, which is a little wider than the font whose widths we know."""
    width = min(1.05 * text.width(line.label, line.size), line.room)
    left = -width * {"start": 0, "middle": 0.5, "end": 1}[line.anchor]
    turn = complex(math.cos(math.radians(line.angle)), math.sin(math.radians(line.angle)))
    box = itertools.product((left, left + width), (-0.1 * line.size, 0.68 * line.size))
    return [complex(*line.at) + turn * complex(x, y) for x, y in box], turn


def assert_text_has_room(scene):
    """No text leaves the picture or touches other text."""
    scene = plot_sheet(scene)
    boxes = [(line, *_corners(line)) for line in scene.texts]
    for line, corners, _ in boxes:
        assert all(scene.low[0] - 0.01 <= c.real <= scene.high[0] + 0.01 for c in corners), line.label.text
        assert all(scene.low[1] - 0.01 <= c.imag <= scene.high[1] + 0.01 for c in corners), line.label.text
    for (one, first, turn), (other, second, other_turn) in itertools.combinations(boxes, 2):
        if abs(first[0] - second[0]) < one.room + other.room + 20:
            sides = (turn, turn * 1j, other_turn, other_turn * 1j)
            shadows = [[[(c / side).real for c in corners] for corners in (first, second)] for side in sides]
            assert any(max(a) <= min(b) or max(b) <= min(a) for a, b in shadows), (one.label.text, other.label.text)


def assert_keeps_the_rules(scene, venue):
    """The rules of the author kits for sizes, lines and contrast. Cells and bands are areas, not lines."""
    scene = plot_sheet(scene)
    assert scene.venue is venue
    assert min(line.size for line in scene.texts) >= venue.min_text
    strokes = [layer for layer in scene.layers if layer.stroke]
    assert min(layer.line_width for layer in strokes) >= 0.5
    inks = [layer.stroke for layer in strokes if not layer.fill]
    inks += [line.color for line in scene.texts if line.color and line.color.hex != "#FFFFFF"]
    assert min(ink.contrast for ink in inks) >= (venue.min_contrast or 1)
