find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
seissolc_module(comm SOURCES alarm.c comm.c cores.c ghosts.c groups.c halo.c launch.c lifeline.c received.c
                             progress_thread.c total.c
                USES seissolc_base PRIVATE Threads::Threads OpenMP::OpenMP_C)

if(SEISSOLC_MPI)
  seissolc_module(comm_mpi SOURCES mpi.c USES seissolc_comm PRIVATE MPI::MPI_C)
  target_compile_definitions(seissolc_comm_mpi PRIVATE $<$<BOOL:${SEISSOLC_HIP}>:GPU_IS_HIP>)
else()
  seissolc_module(comm_mpi SOURCES mpi_absent.c USES seissolc_comm)
endif()
