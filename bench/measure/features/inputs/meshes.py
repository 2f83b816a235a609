"""Meshes from files. Each cost includes the set-up of the mesh's cells, and one step."""

import functools
import itertools
import random
import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure.features.feature import Feature, Trial
from measure.features.inputs.site import DEPTH, HALF_WIDTH, trial, write_lines
from measure.programs import SEISSOLC, run

FREE, ABSORBING = 101, 105
TRIANGLE, TETRAHEDRON = 2, 4


@dataclass(frozen=True)
class Block:
    """The elements of one of Gmsh's entities, whose number is also that of its physical group."""

    dimension: int
    tag: int
    kind: int
    elements: list[tuple[int, ...]]


@dataclass(frozen=True)
class Mesh:
    nodes: list[tuple[float, ...]]
    blocks: list[Block]


@functools.cache
def uneven_mesh(cells: int) -> Mesh:
    """Cubes of six cells, with their inner nodes moved and all in no order, as a mesher leaves them."""
    chance = random.Random(cells)
    n = round((cells / 6) ** (1 / 3))
    corners = list(itertools.product(range(n + 1), repeat=3))
    chance.shuffle(corners)
    strides = (1, n + 1, (n + 1) ** 2)
    number = {i + strides[1] * j + strides[2] * k: place + 1 for place, (i, j, k) in enumerate(corners)}
    moved = ([(c + (0 < c < n) * chance.uniform(-0.15, 0.15)) / n for c in corner] for corner in corners)
    nodes: list[tuple[float, ...]] = [
        ((2 * u - 1) * HALF_WIDTH, (2 * v - 1) * HALF_WIDTH, (w - 1) * DEPTH) for u, v, w in moved
    ]
    top, sides = Block(2, FREE, TRIANGLE, []), Block(2, ABSORBING, TRIANGLE, [])
    volume = Block(3, 1, TETRAHEDRON, [])
    for cube in itertools.product(range(n), repeat=3):
        start = sum(c * stride for c, stride in zip(cube, strides, strict=True))
        for axes in itertools.permutations(range(3)):
            cell = tuple(number[c] for c in itertools.accumulate((strides[a] for a in axes), initial=start))
            volume.elements.append(cell)
            if cube[axes[2]] == 0:
                sides.elements.append(cell[:3])
            if cube[axes[0]] == n - 1:
                (top if axes[0] == 2 else sides).elements.append(cell[1:])
    chance.shuffle(volume.elements)
    return Mesh(nodes, [top, sides, volume])


def words(numbers: Iterable[object]) -> str:
    return " ".join(map(str, numbers))


def gmsh_2(folder: Path, cells: int) -> Path:
    mesh = uneven_mesh(cells)
    elements = [(b.kind, 2, b.tag, b.tag, *element) for b in mesh.blocks for element in b.elements]
    return write_lines(
        folder / "mesh.msh",
        ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", str(len(mesh.nodes))],
        (words((i, *node)) for i, node in enumerate(mesh.nodes, 1)),
        ["$EndNodes", "$Elements", str(len(elements))],
        (words((i, *element)) for i, element in enumerate(elements, 1)),
        ["$EndElements"],
    )


def gmsh_4(folder: Path, cells: int, is_binary: bool) -> Path:
    def record(types: str, numbers: Sequence[float]) -> bytes:
        return struct.pack(f"={types}", *numbers) if is_binary else f"{words(numbers)}\n".encode()

    def section(name: str, records: Iterable[bytes]) -> bytes:
        return f"${name}\n".encode() + b"".join(records) + f"\n$End{name}\n".encode()

    mesh = uneven_mesh(cells)
    count, total = len(mesh.nodes), sum(len(b.elements) for b in mesh.blocks)
    box = (-HALF_WIDTH, -HALF_WIDTH, -DEPTH, HALF_WIDTH, HALF_WIDTH, 0)
    entities = [record("4Q", (0, 0, 2, 1)), *(record("i6dQiQ", (b.tag, *box, 1, b.tag, 0)) for b in mesh.blocks)]
    nodes = [record("4Q", (1, count, 1, count)), record("3iQ", (3, 1, 0, count))]
    nodes += [*(record("Q", (i + 1,)) for i in range(count)), *(record("3d", node) for node in mesh.nodes)]
    elements, ids = [record("4Q", (len(mesh.blocks), total, 1, total))], itertools.count(1)
    for b in mesh.blocks:
        elements.append(record("3iQ", (b.dimension, b.tag, b.kind, len(b.elements))))
        elements += (record(f"{b.dimension + 2}Q", (next(ids), *element)) for element in b.elements)
    version = [b"4.1 1 8\n", record("i", (1,))] if is_binary else [b"4.1 0 8"]
    sections = {"MeshFormat": version, "Entities": entities, "Nodes": nodes, "Elements": elements}
    path = folder / "mesh.msh"
    path.write_bytes(b"".join(section(name, records) for name, records in sections.items()))
    return path


def puml(folder: Path, cells: int) -> Path:
    path = folder / "mesh.puml.h5"
    run(SEISSOLC, "mesh", gmsh_4(folder, cells, True), "-o", path)
    return path


def feature(name: str, write: Callable[[Path, int], Path]) -> Feature:
    def prepare(folder: Path, cells: int) -> Trial:
        return trial(folder, {"mesh": {"file": write(folder, cells)}})

    return Feature(f"Mesh in {name}, with the set-up of its cells", 10_000, "cells", prepare)


FEATURES = [
    feature("PUML", puml),
    feature("Gmsh 4.1, binary", lambda folder, cells: gmsh_4(folder, cells, True)),
    feature("Gmsh 4.1, text", lambda folder, cells: gmsh_4(folder, cells, False)),
    feature("Gmsh 2.2, text", gmsh_2),
]
