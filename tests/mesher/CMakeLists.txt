seissolc_test(mesher SOURCES test_bricks.c test_fault.c test_graded.c USES mesh_support seissolc_mesher)
seissolc_test(mesher_waves SLOW SOURCES test_waves.c ../solver/exact_waves.c ../solver/medium.c ../solver/misfit.c
                                        ../solver/scene.c USES seissolc_mesher seissolc_solver)
seissolc_python_test(mesher_puml SCRIPT check_puml.py NEEDS h5py numpy)
if(SEISSOLC_IO)
  seissolc_mpi_test(mesher_ranks SOURCES test_ranks.c ../comm/check.c USES seissolc_mesher seissolc_partition RANKS 4)
endif()
