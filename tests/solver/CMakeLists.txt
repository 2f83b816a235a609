find_package(OpenMP REQUIRED COMPONENTS C)

# These run in both programs; effort.h tells them which one they are in.
add_library(solver_checks OBJECT
            exact_source.c exact_waves.c medium.c misfit.c scene.c
            test_convergence.c test_energy.c test_pulses.c test_scattering.c test_sources.c test_stability.c)
target_link_libraries(solver_checks PUBLIC seissolc_solver PkgConfig::CRITERION)

seissolc_test(solver SOURCES effort_quick.c test_crowded.c test_exact.c test_failures.c test_footprint.c
                             test_invariants.c test_orders.c test_proxy.c test_readings.c test_team.c
              USES solver_checks coupled_case OpenMP::OpenMP_C)
seissolc_test(solver_thorough SLOW SOURCES effort_thorough.c USES solver_checks)

add_test(NAME solver_includes COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/includes.cmake)
set_tests_properties(solver_includes PROPERTIES LABELS quick)

if(SEISSOLC_MPI)
  add_subdirectory(ranks)
endif()
