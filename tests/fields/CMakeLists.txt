seissolc_program_test(fields test_lattice.c test_fields.c ../io/sample.c USES seissolc_fields)
seissolc_python_test(fields_in_vtk SCRIPT read_with_vtk.py NEEDS numpy h5py vtkmodules)
