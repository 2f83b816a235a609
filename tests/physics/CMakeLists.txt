set(solver_helpers ../solver/exact_waves.c ../solver/medium.c ../solver/misfit.c ../solver/scene.c)
add_library(physics_helpers OBJECT crystals.c ${solver_helpers})
target_link_libraries(physics_helpers PUBLIC seissolc_solver PkgConfig::CRITERION)

seissolc_test(physics SOURCES test_exact.c test_fit.c test_lining.c test_mixtures.c test_plasticity.c test_stiffness.c
              USES physics_helpers seissolc_solver)

set(wave_tests test_anisotropic.c test_decay.c test_echo.c test_moment.c)
seissolc_test(physics_waves SLOW SOURCES ${wave_tests} ../solver/effort_quick.c USES physics_helpers seissolc_solver)

# Built and run only by hand.
seissolc_test_program(physics_thorough "${wave_tests};../solver/effort_thorough.c"
                      "physics_helpers;seissolc_solver;PkgConfig::CRITERION")
set_target_properties(test_physics_thorough PROPERTIES EXCLUDE_FROM_ALL ON)

seissolc_test(physics_runs SOURCES test_plastic_runs.c test_runs.c USES run_seissolc)
