seissolc_test(results SOURCES test_backlog.c test_output.c test_records.c test_resampler.c test_restart.c
                              test_signature.c test_text.c
              USES run_seissolc seissolc_all)
seissolc_test(restart_cases SOURCES test_restart_cases.c USES run_seissolc SLOW)
seissolc_mpi_test(rows SOURCES rows.c ../comm/check.c USES seissolc_submesh RANKS 1 4)
seissolc_mpi_test(stripes SOURCES stripes.c ../comm/check.c USES seissolc_hdf5 MPI::MPI_C RANKS 3)

seissolc_python_test(formats SCRIPT formats.py NEEDS h5py obspy scipy)
seissolc_python_test(costs SCRIPT costs.py NEEDS h5py numpy)
seissolc_python_test(edited_checkpoints SCRIPT edited_checkpoints.py NEEDS h5py)
seissolc_python_test(signals SCRIPT signalling.py)
seissolc_python_test(shared_folders SCRIPT shared_folders.py)
set(SEISSOLC_KILLS 3 CACHE STRING "How often the test `kills` kills its run")
seissolc_python_test(kills SCRIPT kills.py ARGS ${SEISSOLC_KILLS})
seissolc_python_test(stored_meshes SCRIPT stored_meshes.py NEEDS h5py)
seissolc_python_test(stored_inputs SCRIPT stored_inputs.py NEEDS h5py)
