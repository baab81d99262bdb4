"""NumPy's .npy and .npz. Each header is checked before anything is allocated, and nothing is unpickled."""

from __future__ import annotations

import io
import math
import re
import zipfile
import zlib
from dataclasses import dataclass
from typing import IO, Any, Literal

import numpy as np
from numpy.typing import NDArray

from compass._base import limits
from compass._base.errors import CompassError
from compass._base.reading import unreadable
from compass._readers.results import arrays
from compass._readers.results.runs import Budget, Choice, Run, too_many_tasks
from compass._readers.results.source import Source

_MAGIC = b"\x93NUMPY"
_MEMBERS = 1_000
SAVE_NUMBERS = "Save plain numbers instead, as with numpy.savetxt or json.dump."
_DAMAGE = (ValueError, EOFError, NotImplementedError, RuntimeError, OverflowError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class _Header:
    dtype: str
    order: Literal["C", "F"]
    shape: tuple[int, ...]


def recognises(source: Source) -> bool:
    return source.start.startswith((_MAGIC, b"PK\x03\x04", b"PK\x05\x06"))


def read(source: Source, choice: Choice) -> list[Run]:
    try:
        if not source.start.startswith(_MAGIC):
            return _read_archive(source, choice)
        choice.refuse_head(source.place)
        with source.path.open("rb") as stream:
            return arrays.read(_array(source, stream), source.place, choice)
    except CompassError:
        raise
    except _DAMAGE:
        raise source.error("The file is damaged or cut short.", "Save it again with numpy.save.") from None
    except OSError as cause:
        raise unreadable(source.path, cause) from None


def _read_archive(source: Source, choice: Choice) -> list[Run]:
    with source.path.open("rb") as raw:
        # ZipFile builds an object for each member, so the size of their list is checked first.
        raw.seek(max(0, source.size - 70_000))
        _, found, end = raw.read().rpartition(b"PK\x05\x06")
        if found and int.from_bytes(end[8:12], "little") > 1_000 * _MEMBERS:
            raise source.error("The archive has too many members.", "Save the scores alone.")
    with zipfile.ZipFile(source.path) as archive:
        if any(name.endswith(".pkl") for name in archive.namelist()):
            raise source.error("This file of torch.save holds a pickle, which could run code.", SAVE_NUMBERS)
        members = {item.filename[:-4]: item for item in archive.infolist() if item.filename.endswith(".npy")}
        if not members:
            fix = "Save a spreadsheet as CSV, and unpack an archive."
            raise source.error("This is a spreadsheet or an archive, and holds no NumPy array.", fix)
        # zipfile unpacks these two in pieces, and the other methods without a bound.
        if any(item.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for item in members.values()):
            raise source.error("NumPy does not compress archives in this way.", "Save it with numpy.savez.")
        matrices = []
        for name, item in members.items():
            with archive.open(item) as stream:
                if len(members) == 1 or len(_header(stream).shape) > 1:
                    matrices.append(name)
        name = arrays.choose(matrices, choice.head, source.place)
        with archive.open(members[name]) as stream:
            runs = arrays.read(_array(source, stream), source.place, choice)
        return arrays.named(runs, name, list(members))


def _header(stream: IO[bytes]) -> _Header:
    """Read by pattern, since NumPy's own reader evaluates the header as a Python literal."""
    start = stream.read(8)
    if len(start) < 8 or not start.startswith(_MAGIC):
        raise ValueError
    length = int.from_bytes(stream.read(2 if start[6] == 1 else 4), "little")
    text = stream.read(min(length, io.DEFAULT_BUFFER_SIZE)).decode("latin-1")
    dtype = re.search(r"'descr': *(?:'([^']*)'|\[)", text)
    order = re.search(r"'fortran_order': *(True|False)", text)
    shape = re.search(r"'shape': *\(([0-9L, ]{0,200})\)", text)
    if len(text) < length or not (dtype and order and shape):
        raise ValueError
    sizes = tuple(map(int, re.findall("[0-9]+", shape[1])))
    return _Header(dtype[1] or "records", "F" if order[1] == "True" else "C", sizes)


def _array(source: Source, stream: IO[bytes]) -> NDArray[Any]:
    header = _header(stream)
    if "O" in header.dtype:
        raise source.error("The array holds pickled objects, which could run code.", SAVE_NUMBERS)
    if not re.fullmatch(r"[<>|=]?(?:[iu][1248]|f[248])", header.dtype):
        raise source.error(f"The array holds values of the type {header.dtype[:20]}.", "Save it as float64.")
    if len(header.shape) not in (2, 3) or 0 in header.shape:
        fix = "Save the shape (tasks, tasks), or (runs, tasks, tasks)."
        raise source.error(f"The array has the shape {header.shape}.", fix)
    if max(header.shape[-2:]) > limits.TASKS:
        raise too_many_tasks(f"The shape {header.shape}", source.place)
    count = math.prod(header.shape)
    Budget(source.place).spend(count, runs=math.prod(header.shape[:-2]))
    array = np.empty(count, dtype=header.dtype)
    target = array.view(np.uint8)
    for start in range(0, target.size, 1 << 20):
        piece = target[start : start + (1 << 20)]
        data = stream.read(piece.size)
        if len(data) < piece.size:
            raise EOFError
        piece[:] = np.frombuffer(data, dtype=np.uint8)
    if stream.read(1):
        raise source.error("More data follows the first array.", "Save one array a file, or stack the runs.")
    return array.reshape(header.shape, order=header.order)
