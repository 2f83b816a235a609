"""Writes the files of this folder with Gmsh's Python module; they are from version 4.15.2."""

from pathlib import Path

import gmsh


def write(name, version, partitions=3, binary=0, renamed=0, split=0):
    gmsh.clear()
    shapes = gmsh.model.occ
    shapes.addBox(-1500, -1500, -2200, 3000, 3000, 1200)
    shapes.addBox(-1500, -1500, -1000, 3000, 3000, 1000)
    shapes.fragment([(3, 1)], [(3, 2)])
    shapes.synchronize()
    outer = [abs(tag) for _, tag in gmsh.model.getBoundary([(3, 1), (3, 2)])]
    top = [tag for tag in outer if shapes.getCenterOfMass(2, tag)[2] > -1]
    gmsh.model.addPhysicalGroup(3, [1], 1)
    gmsh.model.addPhysicalGroup(3, [2], 101)
    gmsh.model.addPhysicalGroup(2, top, 101, "ground")
    gmsh.model.addPhysicalGroup(2, [tag for tag in outer if tag not in top], 105)
    options = {
        "MeshSizeMin": 3000,
        "MshFileVersion": version,
        "Binary": binary,
        "PartitionCreateGhostCells": 1,
        "PartitionOldStyleMsh2": 1 - renamed,
        "PartitionSplitMeshFiles": split,
    }
    for key, value in options.items():
        gmsh.option.setNumber(f"Mesh.{key}", value)
    gmsh.model.mesh.generate(3)
    if partitions:
        gmsh.model.mesh.partition(partitions)
    gmsh.write(f"{name}.msh")
    for other in (1, 3):
        Path(f"{name}_{other}.msh").unlink(missing_ok=True)


gmsh.initialize()
write("whole", 2.2, partitions=0)
write("41", 4.1)
write("41_binary_renamed", 4.1, binary=1, renamed=1)
write("22_renamed", 2.2, renamed=1)
write("22_binary", 2.2, binary=1)
write("41_split", 4.1, split=1)
write("22_split", 2.2, split=1)
