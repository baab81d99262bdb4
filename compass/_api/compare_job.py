"""What `compare` is asked to write. The latexmk hook can run it too."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from compass._build.jobs import Done, deliver, refuse_declared, verify


@dataclass
class CompareJob:
    a: str
    b: str
    form: str
    output: Path | None = None
    definition: str | None = None
    raw_tex: bool = False
    force: bool = False
    check: bool = False

    @property
    def inputs(self) -> tuple[str, ...]:
        """The two inputs, without the #N that picks an entry."""
        names = (name if Path(name).is_file() else re.sub(r"#[0-9]+$", "", name) for name in (self.a, self.b))
        return tuple(dict.fromkeys(names))

    @property
    def outputs(self) -> list[Path]:
        return [self.output] if self.output else []

    def sources(self) -> list[Path]:
        from compass._build.dependencies import dependencies

        return dependencies(self.inputs, self.definition)

    def run(self) -> Done:
        from compass._api.comparing import compared

        text, description = compared(self.a, self.b, self.form, self.definition, self.raw_tex)
        if self.output is None:
            return Done([], [], text, read=description.files)
        if self.check:
            return verify({self.output: text.encode()}, description.files, "compare")
        if not self.force:
            refuse_declared(description, self.outputs)
        return deliver({self.output: text.encode()}, description.files, force=self.force, report=self.output)
