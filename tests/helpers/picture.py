"""Reads a compiled compass back, knowing only what the design says: where axes and sectors lie."""

import math
from pathlib import Path

import numpy as np
import pdfplumber
from PIL import Image, ImageFilter

from tests.helpers import AXES, MEASURES, need
from tests.helpers.tex import run

COLORS = ["#C00000", "#00A000", "#0000C0", "#A000A0", "#008080", "#604000"]


def colored(entries):
    return [{**entry, "color": color} for entry, color in zip(entries, COLORS, strict=False)]


def raster(pdf, dpi=200):
    run("pdftoppm", "-r", str(dpi), "-png", "-singlefile", str(pdf), f"{pdf}-page")
    return Image.open(f"{pdf}-page.png").convert("RGB")


def differing(first, second, blur=1.2, threshold=55):
    """How many pixels clearly differ, once anti-aliasing is blurred away."""
    size = (0, 0, min(first.width, second.width), min(first.height, second.height))
    a, b = (
        np.asarray(image.crop(size).convert("RGB").filter(ImageFilter.GaussianBlur(blur)), int)
        for image in (first, second)
    )
    return int((np.abs(a - b).max(axis=2) > threshold).sum())


def where(image, color):
    """The pixels of one colour, as distance from the compass's centre (1 is the edge) and angle."""
    half = image.width / 2
    pixels = np.asarray(image.convert("RGB"), int)[: image.width]
    ys, xs = np.nonzero(np.abs(pixels - list(bytes.fromhex(color[1:]))).max(axis=2) < 12)
    return np.hypot(xs - half, half - ys) / half, np.degrees(np.arctan2(half - ys, xs - half)) % 360


def _is(color, wanted):
    return (
        isinstance(color, tuple)
        and len(color) == 3
        and math.dist([255 * part for part in color], bytes.fromhex(wanted[1:])) < 2
    )


def read_marks(pdf, count, axes=AXES, measures=MEASURES, start=None, by_grid=False):
    """For each method in COLORS: {axis: fraction of the radius}, {measure: mark} and its markers' shapes."""
    start = 360 / len(axes) if start is None else start
    with pdfplumber.open(pdf) as document:
        page = document.pages[0]
        half, shapes = float(page.width) / 2, page.curves + page.rects + page.lines
    for shape in shapes:
        points = list(dict.fromkeys((round(x - half, 2), round(half - y, 2)) for x, y in shape["pts"]))
        x, y = np.mean(points, axis=0)
        shape.update(points=points, at=(x, y), radius=math.hypot(x, y), angle=math.degrees(math.atan2(y, x)) % 360)
    star = max(
        math.hypot(*s["points"][0])
        for s in shapes
        if len(s["points"]) == len(axes) and s["radius"] < 0.1 and s["height"] < 1.7 * half
    )
    found = []
    for method, color in enumerate(COLORS[:count]):
        levels, marks, markers = {}, {}, []
        for shape in shapes:
            filled = shape["fill"] and _is(shape["non_stroking_color"], color)
            dash = shape["stroke"] and _is(shape["stroking_color"], color) and len(shape["points"]) == 2
            if filled and shape["radius"] < 0.12 * star and not by_grid:
                levels["hub"] = 0
            elif filled and shape["radius"] < 1.1 * star:
                index = round((shape["angle"] - start) * len(axes) / 360)
                axis, aside = axes[index % len(axes)], shape["angle"] - start - index * 360 / len(axes)
                assert axis not in levels
                slant = math.pi / len(axes) if by_grid else 0  # Between an axis and the normal of the grid's edge.
                levels[axis] = shape["radius"] * math.cos(abs(math.radians(aside)) - slant) / math.cos(slant) / star
                markers.append(shape)
            elif (filled or dash) and 1.1 * star < shape["radius"] < half:
                sector, within = divmod(shape["angle"] * len(measures) / 360, 1)
                assert int(within * count) == method, "the k-th method owns the k-th slot"
                marks[measures[int(sector)]] = True if filled else "n/a"
        found.append((levels, marks, markers))
    return found


def assert_shows(pdf, entries):
    for entry, (levels, marks, _) in zip(entries, read_marks(pdf, len(entries)), strict=True):
        wanted = {axis: level / 2 for axis, level in entry["inner_level"].items() if level} or {"hub": 0}
        assert levels.keys() == wanted.keys()
        assert all(abs(levels[axis] - wanted[axis]) < 0.1 for axis in wanted), (levels, wanted)
        assert marks == {measure: mark for measure, mark in entry["outer_level"].items() if mark}


def characters(pdf):
    with pdfplumber.open(pdf) as document:
        return document.pages[0].chars


def browse(playwright):
    flags = ["--disable-background-networking", "--disable-component-update"]
    return playwright.chromium.launch(executable_path=need("chromium"), args=flags)


def screenshot_of_svg(page, path, width, font=None):
    svg = Path(path).read_text(encoding="utf-8")
    override = f"text {{ font-family: {font} }}" if font else ""
    page.set_content(f"<style>body {{ margin: 0 }} svg {{ width: {width}px; height: auto }} {override}</style>{svg}")
    page.locator("svg").screenshot(path=f"{path}.png")
    return Image.open(f"{path}.png").convert("RGB")
