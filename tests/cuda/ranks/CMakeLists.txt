# Several ranks, each with a stand-in for its card.
seissolc_mpi_test(cuda_parts SOURCES node.c test_parts.c USES rank_trials standin_solver cuda_standin RANKS 3)
foreach(function IN ITEMS cudaGetDeviceCount cudaSetDevice cudaGetDeviceProperties halo_create halo_begin halo_end
                          clock_seconds)
  target_link_options(test_cuda_parts PRIVATE LINKER:--wrap=${function})
endforeach()
if(2 IN_LIST SEISSOLC_ADJOINT_ORDERS)
  seissolc_mpi_test(cuda_adjoint SOURCES test_adjoint.c USES rank_trials standin_solver cuda_standin RANKS 2 SLOW)
endif()
