"""Reads what `seissolc mesh` writes with h5py and an XML parser, by SeisSol's conventions."""

import os
import resource
import shlex
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import h5py
import numpy as np

MESHES = Path(os.environ["SOURCE_DIR"]) / "meshes"
FACES = [(0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)]
CONFIG = """
mesh:
  box:
    x: [0, 4000]
    y: [0, 3000]
    bottom: -3000
    padding: false
    layers:
      - {group: 2, top: 1500, size: 1000}
      - {group: 1, top: slope.asc, frequency: 0.5}
    refine:
      - {center: [1000, 1000, -900], relative_to: 1, radius: 100, size: 300}
boundaries: {south: periodic, north: periodic}
order: 4
end_time: 0.1
materials:
  - {group: 1, rho: 2700, vp: 4000, vs: 2000}
  - {group: 2, rho: 1.2, vp: 340, vs: 0}
sources:
  - {position: [1010, 1030, -770], force: [0, 0, 1e9], time_function: {gaussian: {center: 0.05, sigma: 0.01}}}
receivers: {interval: 0.01, points: {r: [1100, 1100, -700]}}
"""


def run(*arguments, status=0, says="", prefix=(), **options):
    done = subprocess.run([*prefix, os.environ["SEISSOLC"], *arguments], capture_output=True, text=True, **options)
    assert done.returncode == status and says in done.stderr, (arguments, done.returncode, done.stderr)


def read(path):
    """The file, and the corners and code of every face."""
    file = h5py.File(path)
    points, cells = file["geometry"][:], file["connect"][:].astype(int)
    assert (np.linalg.det(points[cells[:, 1:]] - points[cells[:, :1]]) > 0).all()
    assert file.attrs["boundary-format"] == "i32" and file.attrs["seissolc-format-version"] == 1
    codes = file["boundary"][:].view("u4")[:, None] >> 8 * np.arange(4) & 0xFF
    return file, cells[:, FACES].reshape(-1, 3), codes.ravel()


def sharers(faces):
    _, index, counts = np.unique(np.sort(faces), axis=0, return_inverse=True, return_counts=True)
    return counts[index.ravel()]


def check_box():
    rows = "0 200 400\n" * 3  # z = x / 10
    Path("slope.asc").write_text("ncols 3\nnrows 3\nxllcenter 0\nyllcenter 0\ncellsize 2000\n" + rows)
    Path("box.yaml").write_text(CONFIG)
    run("mesh", "box.yaml", "-o", "a&b.puml.h5", says="quality")
    file, faces, codes = read("a&b.puml.h5")
    points, cells = file["geometry"][:], file["connect"][:]
    x, y, z = points[faces].mean(axis=1).T
    expected = np.select([z == 1500, (x == 0) | (x == 4000) | (z == -3000), (y == 0) | (y == 3000)], [5, 5, 6])
    assert (codes == expected).all() and ((sharers(faces) == 1) == (codes > 0)).all()
    assert file.attrs["topology-format"] == "identify-vertex"
    assert ((sharers(file["identify"][:][faces]) == 1) == np.isin(codes, (1, 5))).all()
    rock = points[cells[file["group"][:] == 1]]
    assert np.isclose(np.linalg.det(rock[:, 1:] - rock[:, :1]).sum() / 6, 4000 * 3000 * 3200)
    for item in ET.parse("a&b.xdmf").iter("DataItem"):
        name, dataset = item.text.split(":")
        assert name == "a&b.puml.h5" and file[dataset].shape == tuple(map(int, item.get("Dimensions").split()))


def check_runs():
    """The file gives the padded box's own seismogram, and so does the box on three ranks."""
    Path("box.yaml").write_text(CONFIG.replace("padding: false", "padding: true"))
    run("mesh", "box.yaml", "-o", "padded.h5")
    run("box.yaml", "--output", "box")
    run("box.yaml", "--output", "file", "--set", "mesh={file: padded.xdmf}", "--set", "boundaries=null")
    run("box.yaml", "--output", "ranks", prefix=[*shlex.split(os.environ["MPIRUN"]), "3"])
    records = [np.loadtxt(f"{name}/receivers/r.csv", delimiter=",", skiprows=1) for name in ("box", "file", "ranks")]
    assert abs(records[0][:, 9]).max() > 0 and (records[0] == records[1]).all() and (records[0] == records[2]).all()


def check_conversion():
    """Two cells of either orientation, with a fault between them."""
    triangles = [(103, "1 2 3"), (101, "1 2 4"), (105, "1 3 4"), (105, "2 3 4"), (5, "1 2 5"), (5, "1 3 5")]
    head = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n1 0 0 0\n2 3 0 0\n3 0 3 0\n4 0 0 3\n5 0 0 -3\n$EndNodes\n"
    closed = [*triangles, (102, "2 3 5")]
    for name, tagged in (("open.msh", triangles), ("fault.msh", closed), ("loose.msh", [*closed, (103, "2 4 5")])):
        rows = [f"2 2 {tag} 1 {nodes}" for tag, nodes in tagged] + ["4 2 7 1 1 2 3 4", "4 2 8 1 1 2 3 5"]
        body = "".join(f"{number} {row}\n" for number, row in enumerate(rows, 1))
        Path(name).write_text(f"{head}$Elements\n{len(rows)}\n{body}$EndElements\n")
    run("mesh", "open.msh", "-o", "open.h5", status=2, says="(1, 1, -1) is an outer face without a tag")
    run("mesh", "loose.msh", "-o", "loose.h5", status=2, says="loose.msh: a triangle with tag 103")
    run("mesh", "fault.msh", "-o", "fault.h5")
    file, faces, codes = read("fault.h5")
    centers = file["geometry"][:][faces].mean(axis=1).tolist()
    assert list(file["group"]) == [7, 8]
    assert [centers[i] for i in np.flatnonzero(codes == 3)] == [[1, 1, 0]] * 2
    assert centers[list(codes).index(1)] == [1, 0, 1] and centers[list(codes).index(2)] == [1, 1, -1]

    config = "mesh: {file: fault.msh}\norder: 2\nend_time: 1\nboundaries: {5: absorbing}\n"
    Path("fault.yaml").write_text(config + "materials: [{group: others, rho: 2700, vp: 6000, vs: 3000}]\n")
    for tag, change in ((3, "103=fault"), (200, "103={fault: 200}"), (0, "103=locked")):
        run("mesh", "fault.yaml", "-o", f"tag{tag}.h5", "--set", f"boundaries.{change}")
        assert (read(f"tag{tag}.h5")[2] == np.where(codes == 3, tag, codes)).all()
    run("mesh", "fault.yaml", "-o", "bad.h5", "--set", "boundaries.103={fault: 7}", status=2, says="3, or 65 to 255")

    with h5py.File("open.h5", "w") as untagged:
        untagged.update({name: file[name][:] for name in ("geometry", "connect", "group")}, boundary=[0, 0])
    run("mesh", "open.h5", "-o", "again.h5", status=2, says="such as 1 for a free surface or 5 for")

    run("mesh", MESHES / "periodic_cube.msh", "-o", "cube.h5")
    file, faces, codes = read("cube.h5")
    assert ((sharers(faces) == 1) == (codes == 6)).all() and (sharers(file["identify"][:][faces]) == 2).all()


def check_fault():
    """A thrust that ends at the floor of a sea, in a box with no source."""
    Path("thrust.yaml").write_text("""
mesh:
  box:
    x: [-5000, 5000]
    y: [-5000, 5000]
    bottom: -6000
    layers: [{group: 2, top: 0, size: 3000}, {group: 1, top: -1000, frequency: 0.3}]
    fault: {center: {x: 0, y: 0, depth: 1000}, strike: 70, dip: 30, length: 6000, width: 4000, size: 1000, tag: 66}
boundaries: {top: sea_surface}
materials: [{group: 1, rho: 2700, vp: 6000, vs: 3000}, {group: 2, rho: 1000, vp: 1500, vs: 0}]
order: 4
end_time: 1
""")
    run("mesh", "thrust.yaml", "-o", "thrust.h5")
    file, faces, codes = read("thrust.h5")
    corners = file["geometry"][:][faces]
    on_fault = corners[codes == 66]
    area = np.linalg.norm(np.cross(on_fault[:, 1] - on_fault[:, 0], on_fault[:, 2] - on_fault[:, 0]), axis=1).sum() / 2
    assert np.isclose(area, 2 * 6000 * 4000) and np.allclose(np.percentile(on_fault[..., 2], [0, 100]), [-3000, -1000])
    assert ((codes == 2) == (corners[..., 2] == 0).all(axis=1)).all() and "seissolc-padding" in file
    run("mesh", "thrust.yaml", "-o", "bad.h5", "--set", "mesh.box.fault.tag=4", status=2, says="3, or 65 to 255")


def check_refusals():
    before = Path("fault.h5").read_bytes()
    run("mesh", "box.yaml", "-o", "fault.h5", status=2, says="is there already")
    run("mesh", "box.yaml", "-o", "fault.puml.h5", status=2, says="fault.xdmf: is there already")
    run("mesh", "box.yaml", "-o", "new.msh", status=2, says="written as PUML")
    run("mesh", "box.yaml", status=2, says="-o mesh.h5")
    for change, cause in (
        ("layers.0.top=300", "box.yaml:3: mesh.box: layer 1 (group 2) has no room at x = 3000"),
        ("layers.0.size=null", "with no 'frequency' it is the sources', 39 Hz"),
        ("refine.0.size=null", "'size' is missing"),
        ("layers.0.group=9", "group 9 has no material"),
        ("refine.0.group=9", "no layer has this group"),
        ("refine.0.x=[0, 1]", "either 'center'"),
        ("refine.0.center=null", "give a 'center'"),
    ):
        run("mesh", "box.yaml", "-o", "new.h5", "--set", "mesh.box." + change, status=2, says=cause)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    run("mesh", "box.yaml", "-o", "new.h5", status=1, says="cannot write", preexec_fn=small_disk)
    assert Path("fault.h5").read_bytes() == before and not [*Path().glob("new.*"), *Path().glob("fault.puml.*")]


check_box()
check_runs()
check_conversion()
check_fault()
check_refusals()
