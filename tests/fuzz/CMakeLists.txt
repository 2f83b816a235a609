function(seissolc_fuzz_test name targets uses)
  seissolc_test_program(${name} "main.c;mutate.c;${targets}" "seissolc_base;${uses}")
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES LABELS quick TIMEOUT 900
                       ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;OMP_NUM_THREADS=1")
endfunction()

seissolc_fuzz_test(fuzz targets.c seissolc_all)
target_compile_definitions(test_fuzz PRIVATE PROGRAM="$<TARGET_FILE:seissolc>")
add_dependencies(test_fuzz seissolc)
seissolc_fuzz_test(fuzz_tensorgen targets_tensorgen.c tensorgen_chain)
