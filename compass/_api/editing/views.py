"""What the page shows, as JSON."""

from __future__ import annotations

from typing import Any

from compass._build.rendering import Rendering
from compass._description import catalogue
from compass._description.remote import DEFAULT_SOURCE
from compass._layout.compass.figure import layout
from compass._layout.compass.sheet import sheet
from compass._layout.compass.targets import targets
from compass._layout.geometry import CENTER, marker
from compass._model.colors import NAMED, Color
from compass._model.comparison import Comparison
from compass._model.definition import Definition, Item
from compass._model.method import Description, Method
from compass._model.venues import VENUES
from compass._render.svg import path_data, scene_svg
from compass._tables.comparison import conclusions, sections


def vocabulary(definition: Definition) -> dict[str, Any]:
    """What the controls are made from."""

    def item(one: Item) -> dict[str, Any]:
        return {"key": one.key, "label": one.label.text, "description": one.description, "examples": dict(one.examples)}

    return {
        "axes": list(map(item, definition.axes)),
        "measures": list(map(item, definition.measures)),
        "levels": list(map(item, definition.levels)),
        "top": definition.top,
        "colors": {name: color.hex for name, color in NAMED.items()},
        "venues": {key: venue.title for key, venue in VENUES.items()},
    }


def preview(description: Description) -> dict[str, Any]:
    rendering = Rendering(description)
    figure = layout(rendering.printed, rendering.options)
    scene, centers = sheet(figure, per_row=1)  # So that each compass stays large enough to click.
    entries = [
        {"panel": number, **_entry(method, color, index, description)}
        for number, panel in enumerate(figure.panels)
        for index, (method, color) in enumerate(zip(panel.methods, panel.colors, strict=True))
    ]
    return {
        "svg": scene_svg(scene),
        "centers": [(x - scene.low[0], scene.high[1] - y) for x, y in centers],
        "targets": [{"key": t.key, "level": t.level, "area": path_data(t.area)} for t in targets(figure.paint.frame)],
        "entries": entries,
    }


def _entry(method: Method, color: Color, index: int, description: Description) -> dict[str, Any]:
    """`defaults` is what each mark is where the entry does not state it."""
    found = list(method.results.benchmarks.values())
    return {
        "text": method.label.text,
        "color": color.hex,
        "icon": path_data(marker(index, CENTER, 7)),
        "defaults": {
            "inner_level": dict(method.listed_levels),
            "outer_level": {key: default._asdict() for key, default in method.defaults.items() if default.origin},
        },
        "metrics": _values(method, description) if found else {},
        "fills": [m.label.text for m in description.definition.measures if m.key in method.results.fills],
        "runs": len(found[0].runs) if len(found) == 1 else 0,
        "tasks": len(found[0].tasks) if len(found) == 1 else 0,
    }


def _values(method: Method, description: Description) -> dict[str, str]:
    from compass._tables.metrics_tables import scored, values_of  # Loads NumPy.

    return {
        f"{benchmark}: {name}" if benchmark else name: value
        for benchmark, row in zip(method.results.benchmarks, scored(method), strict=True)
        for name, value in values_of(description, row).items()
    }


def catalogue_view(definition: Definition) -> dict[str, Any]:
    return {"methods": _listings(definition), "source": DEFAULT_SOURCE}


def _listings(definition: Definition) -> list[dict[str, Any]]:
    labels = {item.key: item.label.text for item in (*definition.axes, *definition.measures)}
    return [
        {
            "label": listing.label,
            "reference": listing.reference if listing.bundled else f"Synced from {listing.source}",
            "set_up": [f"{labels[key]} ({level})" for key, level in listing.inner_level.items() if key in labels],
            "reports": [labels[key] for key, mark in listing.outer_level.items() if key in labels and mark is True],
            "entry": listing.entry,
        }
        for listing in (catalogue.everything().values() if catalogue.applies_to(definition) else ())
    ]


def comparison(description: Description, a: int, b: int) -> dict[str, Any]:
    compared = Comparison(description.definition, description.methods[a], description.methods[b])
    tables = {
        heading: [[cell.text for cell in row] for row in rows] for heading, rows in sections(compared).items() if rows
    }
    return {
        "a": compared.a.label.text,
        "b": compared.b.label.text,
        "tables": tables,
        "conclusions": conclusions(compared),
    }
