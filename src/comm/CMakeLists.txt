find_package(Threads REQUIRED)
seissolc_module(comm SOURCES comm.c halo.c launch.c parcel.c progress.c USES seissolc_base PRIVATE Threads::Threads)

if(SEISSOLC_MPI)
  seissolc_module(comm_mpi SOURCES mpi.c USES seissolc_comm PRIVATE MPI::MPI_C)
else()
  seissolc_module(comm_mpi SOURCES mpi_absent.c USES seissolc_comm)
endif()
