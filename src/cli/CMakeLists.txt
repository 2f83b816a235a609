# What needs no file format, and can be tested without the program.
seissolc_module(cli SOURCES failures.c messages.c options.c progress.c USES seissolc_comm)

add_executable(seissolc main.c proxy.c)
target_compile_definitions(seissolc PRIVATE SEISSOLC_VERSION="${PROJECT_VERSION}")
target_link_libraries(seissolc PRIVATE seissolc_cli seissolc_comm_mpi seissolc_solver)
if(SEISSOLC_IO)
  target_sources(seissolc PRIVATE commands.c console.c import.c manuals.c mesh.c report.c run.c signals.c)
  target_link_libraries(seissolc PRIVATE seissolc_all)
else()
  target_sources(seissolc PRIVATE run_absent.c)
endif()
