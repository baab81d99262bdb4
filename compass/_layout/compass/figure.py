"""From a description and options to compasses: how many, how wide, and in which colours."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from compass._base import limits
from compass._base.notices import notice, warn
from compass._layout.compass import legend
from compass._layout.compass.frame import DEFAULT_WIDTH, make_frame, width_for
from compass._layout.compass.legend import LegendItem, Spacing
from compass._layout.compass.paint import Paint
from compass._layout.compass.picture import picture
from compass._layout.scene import Scene
from compass._model.colors import DARK_PALETTE, PALETTE, Color, assign
from compass._model.definition import Definition
from compass._model.marks import NOT_APPLICABLE
from compass._model.method import Description, Method
from compass._model.options import Options, length
from compass._model.venues import VENUES, Venue

GAP = 7.2
"""Between compasses that stand side by side."""
_SIDE = 0.62
"""The most that a legend at the right adds, as a share of the width."""
_NO_VENUE = Venue("", None)


@dataclass(frozen=True)
class Panel:
    """One compass with its legend."""

    scene: Scene
    methods: tuple[Method, ...]
    colors: tuple[Color, ...]
    legend: tuple[LegendItem, ...]
    key: tuple[LegendItem, ...]


@dataclass(frozen=True)
class Figure:
    panels: tuple[Panel, ...]
    paint: Paint
    legend: str
    spacing: Spacing
    side_width: float
    """The most that a legend at the right may take."""


def layout(description: Description, options: Options) -> Figure:
    venue = VENUES.get(options.venue or "", _NO_VENUE)
    groups = group(description.methods, options.per_compass)
    place = options.legend or venue.legend
    width = length(options.width) if options.width else _venue_width(description.definition, venue, len(groups), place)
    frame = make_frame(description.definition, width, venue.min_text)
    if frame.size < venue.min_text:
        needed = width_for(description.definition, venue.min_text)
        warn(
            f"At a width of {width / 72:.3g}in the text is only {math.floor(frame.size * 10) / 10:g} pt. "
            f"For {venue.min_text:g} pt, use --width {needed / 72:g}in or more."
        )
    if venue.text_width and width > venue.text_width * 72 + 0.1:
        warn(f"A width of {width / 72:.3g}in is more than {venue.title}'s text width of {venue.text_width:.3g}in.")
    elif venue.column_width and place == "right" and width <= venue.column_width * 72 + 0.1 < (1 + _SIDE) * width:
        notice("With its legend at the right, the compass is wider than a column: put it in a figure* environment.")
    if venue.is_slide and len(groups) > 1 and place == "right":
        warn(f"A slide holds one compass, and these are {len(groups)}. Render each group of methods on its own.")
    paint = Paint(frame, bool(options.opaque), strong=venue.min_contrast is not None)
    spacing, side = legend.spacing(frame), _SIDE * width
    if venue.text_width and (left := venue.text_width * 72 - width - spacing.beside) > 8 * spacing.size:
        side = min(side, left)
    return Figure(tuple(_panel(paint, methods, venue) for methods in groups), paint, place, spacing, side)


def group(methods: Sequence[Method], per_compass: int | None) -> list[tuple[Method, ...]]:
    """As few compasses as can be, evenly filled, in order."""
    count = max(1, math.ceil(len(methods) / (per_compass or limits.METHODS_PER_COMPASS)))
    size, larger = divmod(len(methods), count)
    starts = [index * size + min(index, larger) for index in range(count + 1)]
    return [tuple(methods[starts[index] : starts[index + 1]]) for index in range(count)]


def _venue_width(definition: Definition, venue: Venue, compasses: int, place: str) -> float:
    if venue is _NO_VENUE:
        return DEFAULT_WIDTH
    least = width_for(definition, venue.min_text)
    width = 72 * (venue.compass_width or venue.column_width or DEFAULT_WIDTH / 72)
    if compasses > 1 and venue.text_width and not venue.column_width and place != "right":
        half = (venue.text_width * 72 - GAP) / 2
        if least <= half + 1e-6:
            return min(width, half)
    if least > width and venue.column_width:
        notice(
            f"{venue.title} needs text of {venue.min_text:g} pt, which takes {least / 72:g}in. "
            "That is more than a column: put the compass in a figure* environment."
        )
    return max(width, least)


def _panel(paint: Paint, methods: tuple[Method, ...], venue: Venue) -> Panel:
    colors = assign([method.color for method in methods], DARK_PALETTE if paint.strong else PALETTE)
    for color, count in Counter(color.hex for color in colors).items():
        if count > 1:
            names = " and ".join(f'"{m.label.text}"' for m, c in zip(methods, colors, strict=True) if c.hex == color)
            notice(f"{names} have the same colour; their shapes tell them apart.")
    for method, own in zip(methods, colors, strict=True):
        if venue.min_contrast and own.contrast <= venue.min_contrast:
            warn(
                f"The colour {method.color} has a contrast of {own.contrast:.1f}:1, and {venue.title} asks for "
                f'more than {venue.min_contrast}:1. Choose a darker one, or leave "color" out.',
                method.place,
            )
    items = (legend.method_item(paint, index, colors[index], method.label) for index, method in enumerate(methods))
    key = legend.key_items(paint, not_applicable=any(NOT_APPLICABLE in method.marks.values() for method in methods))
    return Panel(picture(paint, methods, colors), methods, tuple(colors), tuple(items), key)
