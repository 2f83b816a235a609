seissolc_test(fields SOURCES test_fields.c test_lattice.c USES run_seissolc seissolc_fields)

seissolc_python_test(fields_in_vtk SCRIPT read_with_vtk.py NEEDS numpy h5py vtkmodules)
