"""The scene of one compass."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from compass._layout.compass import ring, star
from compass._layout.compass.frame import Frame, axis_angle, sector_angle
from compass._layout.compass.paint import TRACK, Paint, glyph_color
from compass._layout.geometry import CENTER, marker, polar
from compass._layout.scene import Layer, Path, Point, Scene
from compass._model.colors import WHITE, Color
from compass._model.definition import Definition
from compass._model.identity import Identity
from compass._model.marks import NOT_APPLICABLE
from compass._model.method import Method


def picture(paint: Paint, methods: Sequence[Method], identities: Sequence[Identity]) -> Scene:
    frame, definition, count = paint.frame, paint.frame.definition, len(methods)
    spots = star.spots(frame, [list(method.levels.values()) for method in methods])
    areas, outlines, marks = [], [], []
    halos = tuple(marker(one.shape, *spot) for one, own in zip(identities, spots, strict=True) for spot in own.values())
    glyphs: dict[Color, list[Path]] = {}
    for index, (method, (color, shape), own) in enumerate(zip(methods, identities, spots, strict=True)):
        name, petals = f"method {index + 1}", star.petals(frame, own)
        reported = [measure for measure, mark in enumerate(method.marks.values()) if mark is True]
        dashes = [
            ring.dash(frame, m, index, count) for m, mark in enumerate(method.marks.values()) if mark == NOT_APPLICABLE
        ]
        markers = [marker(shape, *spot, note=_note(definition, method, axis)) for axis, spot in own.items()]
        slots = [ring.slot(frame, measure, index, count) for measure in reported]
        areas.append((sum(method.levels.values()), paint.area(f"{name}: area", tuple(map(star.area, petals)), color)))
        outlines.append(paint.outline(f"{name}: outline", (*petals, *dashes), color))
        marks.append(paint.marks(f"{name}: marks", (*markers, *slots), color))
        glyphs.setdefault(glyph_color(color), []).extend(
            marker(shape, *ring.glyph(frame, m, index, count)) for m in reported
        )
    layers = (
        *(layer for _, layer in sorted(areas, key=lambda pair: -pair[0])),  # Small areas above large ones.
        *background(paint),
        *outlines,
        paint.halos(halos),
        *marks,
        slot_borders(paint, count),
        *(Layer("shapes in the ring", tuple(paths), fill=color) for color, paths in glyphs.items()),
    )
    half = frame.width / 2
    return Scene(
        low=(-half, -half),
        high=(half, half),
        layers=tuple(layer for layer in layers if layer.paths),
        texts=frame.texts,
        coordinates=coordinates(frame),
        title=definition.title,
        description=" ".join(
            _in_words(definition, method, one.shape) for method, one in zip(methods, identities, strict=True)
        ),
    )


@lru_cache(maxsize=16)
def background(paint: Paint) -> tuple[Layer, ...]:
    """What an empty compass shows."""
    frame, definition = paint.frame, paint.frame.definition
    tracks = tuple(ring.track(frame, index) for index in range(len(definition.measures)))
    return (
        Layer("hub", star.hub(frame), fill=WHITE),
        Layer("empty slots", tracks, stroke=TRACK, line_width=frame.ring[1] - frame.ring[0]),
        paint.guides("axes and sectors", (*star.hub(frame), *star.spokes(frame), *ring.dividers(frame))),
        paint.grid("inner grid", tuple(star.grid_line(frame, value) for value in definition.grid[:-1]), dashed=True),
        paint.grid("outer grid", (star.grid_line(frame, definition.top),)),
    )


@lru_cache(maxsize=16)
def slot_borders(paint: Paint, methods: int) -> Layer:
    measures = range(len(paint.frame.definition.measures))
    return paint.borders("slot borders", tuple(p for m in measures for p in ring.slot_borders(paint.frame, m, methods)))


def coordinates(frame: Frame) -> dict[str, Point]:
    definition = frame.definition
    named = {"center": CENTER}
    for index, axis in enumerate(definition.axes):
        named[f"axis-{axis.key}"] = polar(frame.star, axis_angle(definition, index))
    for index, measure in enumerate(definition.measures):
        named[f"measure-{measure.key}"] = polar(sum(frame.ring) / 2, sector_angle(definition, index + 0.5))
    return named


def _note(definition: Definition, method: Method, axis: int) -> str:
    key = definition.axes[axis].key
    return f"{key}: {definition.level_word(method.levels[key])}"


def _in_words(definition: Definition, method: Method, shape: str) -> str:
    set_up = [
        f"{axis.label.text}: {definition.level_label(value).text}"
        for axis in definition.axes
        if (value := method.levels[axis.key])
    ]
    sentences = [f"{method.label.text} ({shape}).", f"Set-up: {', '.join(set_up) or 'no marks'}."]
    for mark, heading in ((True, "Reports"), (NOT_APPLICABLE, "Not applicable")):
        if measures := [measure.label.text for measure in definition.measures if method.marks[measure.key] == mark]:
            sentences.append(f"{heading}: {', '.join(measures)}.")
    return " ".join(sentences)
