add_executable(scaling-model model.c model_tally.c)
target_link_libraries(scaling-model PRIVATE seissolc_cli seissolc_all seissolc_partition m)

# For bench/features.
add_executable(bench-job job.c)
target_link_libraries(bench-job PRIVATE seissolc_shared)

# For bench/roofline and bench/compare, which build them.
find_package(OpenMP REQUIRED COMPONENTS C)
add_executable(bench-machine EXCLUDE_FROM_ALL machine.c)
target_link_libraries(bench-machine PRIVATE seissolc_base OpenMP::OpenMP_C)
target_compile_options(bench-machine PRIVATE -march=native -ffp-contract=fast)

add_executable(bench-modal EXCLUDE_FROM_ALL modal.c)
target_link_libraries(bench-modal PRIVATE seissolc_mesh m)
foreach(order IN ITEMS 4 6)
  tensorgen_add_program(modal_o${order} SOURCE ../tensorgen/examples/modal.tg PARAMS order=${order})
  set_target_properties(modal_o${order} PROPERTIES EXCLUDE_FROM_ALL ON)
  target_link_libraries(bench-modal PRIVATE modal_o${order})
endforeach()

# For bench/features, which builds it. The linker takes the first definition, and so leaves out decimal.c.
add_executable(bench-printf EXCLUDE_FROM_ALL library_decimal.c $<TARGET_OBJECTS:seissolc>)
target_link_libraries(bench-printf PRIVATE seissolc_cli seissolc_comm_mpi seissolc_solver seissolc_all)
