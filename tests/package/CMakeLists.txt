# The installed tree, the .deb and the job scripts. An outside project could not link sanitized libraries.
if(SEISSOLC_SANITIZE)
  return()
endif()
seissolc_test(package SLOW USES run_env SOURCES test_install.c test_manuals.c test_slurm.c)
target_compile_definitions(test_package PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}" CMAKE="${CMAKE_COMMAND}"
                           CPACK="${CMAKE_CPACK_COMMAND}" VERSION="${PROJECT_VERSION}")
add_dependencies(test_package seissolc seissolc_shared schema_file tensorgen tensorgen_chain)

# Built here too, for the warnings and the lint.
tensorgen_add_program(slope SOURCE outside/slope.tg PARAMS n=4)
add_library(outside_main OBJECT outside/main.c)
target_link_libraries(outside_main PRIVATE slope tensorgen::chain)
