"""Reads XDMF files with the reader that ParaView has."""

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader


def read_grids(path):
    """Gives, for each time, the arrays of the grid by name, with `xyz` and the `corners` of each cell."""
    reader = vtkXdmfReader()
    reader.SetFileName(path)
    reader.UpdateInformation()
    steps = {}
    for t in reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS()) or [0]:
        reader.UpdateTimeStep(t)
        grid = reader.GetOutputDataObject(0)
        arrays = {"xyz": vtk_to_numpy(grid.GetPoints().GetData()).copy(), "type": grid.GetCellType(0)}
        connect = vtk_to_numpy(grid.GetCells().GetConnectivityArray()).reshape(grid.GetNumberOfCells(), -1)
        arrays["corners"] = arrays["xyz"][connect]
        for data in grid.GetPointData(), grid.GetCellData():
            for i in range(data.GetNumberOfArrays()):
                arrays[data.GetArrayName(i)] = vtk_to_numpy(data.GetArray(i)).copy()
        steps[t] = arrays
    return steps


def area_vectors(grid):
    corners = grid["corners"]
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
