seissolc_test(seissol SOURCES test_import.c test_import_faults.c test_namelist.c turning.c
              USES run_seissolc seissolc_all HDF5::HDF5 MPI::MPI_C)
