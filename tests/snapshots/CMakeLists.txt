seissolc_test(snapshots SOURCES test_snapshots.c test_subdivision.c USES run_seissolc seissolc_submesh)

seissolc_python_test(snapshots_in_vtk SCRIPT read_with_vtk.py NEEDS numpy h5py vtkmodules)
