# The generated CUDA source and the solver's device code, compiled as C and run on the stand-in.
tensorgen_add_cuda_runtime(standin_runtime cuda_standin)

# test_in_both_orders(PROGRAM COMMAND): the test PROGRAM, made already, and PROGRAM_reversed.
function(test_in_both_orders program command)
  target_compile_options(${program} PRIVATE -O1)
  add_test(NAME ${program}_reversed COMMAND ${command})
  set_tests_properties(${program} ${program}_reversed PROPERTIES LABELS "quick;standin")
  set_tests_properties(${program} PROPERTIES ENVIRONMENT "STANDIN_ORDER=forward;OMP_NUM_THREADS=1")
  set_tests_properties(${program}_reversed PROPERTIES ENVIRONMENT "STANDIN_ORDER=reverse;OMP_NUM_THREADS=1")
endfunction()

macro(standin_waves order precision suffix)
  set(name waves_o${order}_${precision}_${suffix})
  seissolc_add_waves(${name} ${order} ${precision} cuda AS_C standin_runtime ${ARGN}
                     TEST ORACLE waves_o${order}_double_reference)
  test_in_both_orders(${name} ${name}_test)
  list(APPEND programs ${name})
endmacro()

set(programs)
foreach(order IN LISTS SEISSOLC_ORDERS)
  standin_waves(${order} double standin)
  if(order MATCHES "2|6")
    standin_waves(${order} single standin)
  endif()
  if(order MATCHES "2|3")
    standin_waves(${order} double standin_unfused NO_FUSE)
  endif()
endforeach()

function(standin_example name example)
  add_example(${name} ${example} BACKEND cuda AS_C standin_runtime ${ARGN} TEST ORACLE ${example}_oracle)
  test_in_both_orders(${name} ${name}_test)
endfunction()

foreach(example IN LISTS TENSORGEN_EXAMPLES)
  standin_example(${example}_standin ${example})
  if(NOT SEISSOLC_SANITIZE)
    standin_example(${example}_standin_unfused ${example} NO_FUSE)
  endif()
endforeach()

# The random kernels of tests/tensorgen, against their naive loops.
set(random_tests ${PROJECT_SOURCE_DIR}/tests/tensorgen/random)
function(standin_random name)
  tensorgen_add_program(${name} SOURCE ${PROJECT_BINARY_DIR}/tests/tensorgen/generated/random.tg
                        BACKEND cuda AS_C standin_runtime ${ARGN})
  add_dependencies(${name} naive_kernels)
  add_tool(${name}_test ${random_tests}/compare.c ${name} naive_kernels m)
  target_compile_definitions(${name}_test PRIVATE PROGRAM=${name})
  add_test(NAME ${name} COMMAND ${name}_test)
  test_in_both_orders(${name} ${name}_test)
  target_compile_options(${name} PRIVATE -O0)
endfunction()
standin_random(random_standin)
# Sanitized code takes several times as long to compile.
if(NOT SEISSOLC_SANITIZE)
  standin_random(random_standin_single PRECISION single)
  standin_random(random_standin_unfused NO_FUSE)
  test_adjoints(standin BACKEND cuda AS_C standin_runtime)
  test_adjoints(standin_unfused BACKEND cuda AS_C standin_runtime NO_FUSE)
endif()

seissolc_kernel_table(standin_kernels ${SEISSOLC_CPU_PROGRAMS} ${programs})
seissolc_add_solver(standin_solver standin_kernels standin_runtime)
add_tool(agree_standin agree.c coupled_case standin_solver tensorgen_runtime)

seissolc_test(cuda_solver SOURCES runs.c test_agreement.c test_barriers.c test_failures.c test_surveys.c test_traffic.c
              USES coupled_case standin_solver cuda_standin)
