seissolc_test(fields SOURCES test_fields.c test_lattice.c ../cli/program.c ../io/sample.c ../io/scratch.c
              USES seissolc_fields)
target_compile_definitions(test_fields PRIVATE PROGRAM="$<TARGET_FILE:seissolc>")
add_dependencies(test_fields seissolc)

seissolc_python_test(fields_in_vtk SCRIPT read_with_vtk.py NEEDS numpy h5py vtkmodules)
