# The generated CUDA source and the solver's device code, compiled as C and run on the stand-in.
tensorgen_add_cuda_runtime(standin_runtime cuda_standin)
if(NOT 2 IN_LIST SEISSOLC_ORDERS OR NOT 4 IN_LIST SEISSOLC_ORDERS)
  message(WARNING "Some tests will not build or pass: they need the orders 2 and 4 in SEISSOLC_ORDERS")
endif()

# test_in_both_orders(PROGRAM COMMAND): the test PROGRAM, made already, and PROGRAM_reversed.
function(test_in_both_orders program command)
  add_test(NAME ${program}_reversed COMMAND ${command})
  set_tests_properties(${program} ${program}_reversed PROPERTIES LABELS "quick;standin")
  set_tests_properties(${program} PROPERTIES ENVIRONMENT "STANDIN_ORDER=forward;OMP_NUM_THREADS=1")
  set_tests_properties(${program}_reversed PROPERTIES ENVIRONMENT "STANDIN_ORDER=reverse;OMP_NUM_THREADS=1")
endfunction()

macro(standin_waves order precision suffix backend)
  set(name waves_o${order}_${precision}_${suffix})
  seissolc_add_waves(${name} ${order} ${precision} ${backend} AS_C standin_runtime ${ARGN}
                     TEST ORACLE waves_o${order}_double_reference)
  target_compile_options(${name} PRIVATE -O1)
  test_in_both_orders(${name} ${name}_test)
  list(APPEND programs ${name})
endmacro()

set(programs)
foreach(order IN LISTS SEISSOLC_ORDERS)
  standin_waves(${order} double standin cuda)
  if(order EQUAL 2 AND order IN_LIST SEISSOLC_FACE_ORDERS)
    seissolc_add_faces(${name} double cuda AS_C standin_runtime)
    target_compile_options(faces_o2_double_standin PRIVATE -O1)
  endif()
  if(order MATCHES "2|6")
    standin_waves(${order} single standin cuda)
  endif()
  if(order MATCHES "2|3")
    standin_waves(${order} double standin_unfused cuda NO_FUSE)
  endif()
  # The most and the fewest lanes. AMD's shared memory splits kernels at both.
  if(order MATCHES "2|7")
    standin_waves(${order} double standin_hip hip CARD gfx90a)
    set_property(TEST ${name} ${name}_reversed APPEND PROPERTY ENVIRONMENT STANDIN_CARD=gfx90a)
  endif()
endforeach()

function(standin_example name example)
  add_example(${name} ${example} BACKEND cuda AS_C standin_runtime ${ARGN} TEST ORACLE ${example}_oracle)
  target_compile_options(${name} PRIVATE -O1)
  test_in_both_orders(${name} ${name}_test)
endfunction()

foreach(example IN LISTS TENSORGEN_EXAMPLES)
  standin_example(${example}_standin ${example})
  if(NOT SEISSOLC_SANITIZE)
    standin_example(${example}_standin_unfused ${example} NO_FUSE)
  endif()
endforeach()

# The random kernels and adjoints of tests/tensorgen, against their naive loops.
function(standin_random label)
  test_random(${label} -O0 BACKEND cuda AS_C standin_runtime ${ARGN})
  test_in_both_orders(random_${label} test_random_${label})
endfunction()

function(standin_adjoints label)
  test_adjoints(${label} BACKEND cuda AS_C standin_runtime ${ARGN})
  test_in_both_orders(adjoints_${label} test_adjoints_${label})
endfunction()

standin_random(standin)
# Sanitized code takes several times as long to compile.
if(NOT SEISSOLC_SANITIZE)
  standin_random(standin_single PRECISION single)
  standin_random(standin_unfused NO_FUSE)
  standin_adjoints(standin)
  standin_adjoints(standin_unfused NO_FUSE)
endif()

seissolc_kernel_table(standin_kernels ${SEISSOLC_CPU_PROGRAMS} ${programs})
seissolc_add_solver(standin_solver standin_kernels standin_runtime)

add_card_tools(standin_solver standin_runtime _standin)
include(rehearsal.cmake)
add_test(NAME agree_standin COMMAND agree_standin cuda 2 1 16)
add_test(NAME check_adjoint_standin COMMAND check_adjoint_standin cuda 2)
set_tests_properties(agree_standin check_adjoint_standin PROPERTIES
                     LABELS "slow;standin" SKIP_RETURN_CODE 77 ENVIRONMENT OMP_NUM_THREADS=1)

tensorgen_add_cuda_runtime(standin_amd_runtime cuda_standin amd)
seissolc_test(amd_driver SOURCES test_amd_driver.c USES standin_amd_runtime)
target_link_options(test_amd_driver PRIVATE LINKER:--wrap=access)
seissolc_test(amd SOURCES runs.c test_amd.c USES coupled_case standin_solver cuda_standin)
if(NOT SEISSOLC_SANITIZE)
  add_test(NAME amd_fit COMMAND ${CMAKE_COMMAND} -DTENSORGEN=$<TARGET_FILE:tensorgen> -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
                                -P ${CMAKE_CURRENT_SOURCE_DIR}/fit.cmake)
  set_tests_properties(amd_fit PROPERTIES LABELS slow)
endif()
seissolc_test(cuda_choice SOURCES test_choice.c USES standin_solver standin_runtime seissolc_kernels
              waves_o2_double_standin waves_o2_double_reference)
seissolc_test(cuda_solver SOURCES runs.c test_agreement.c test_barriers.c test_exchange.c test_failures.c test_samplers.c
                                  test_energy.c test_saved_states.c test_traffic.c
              USES coupled_case standin_solver cuda_standin)

# The program itself, but for its main. As objects, the stand-in's device and kernels come before the program's own.
if(SEISSOLC_IO)
  set(objects "$<FILTER:$<TARGET_OBJECTS:seissolc>,EXCLUDE,/main\\.c>" $<TARGET_OBJECTS:standin_solver>
              $<TARGET_OBJECTS:standin_kernels> $<TARGET_OBJECTS:standin_runtime>)
  seissolc_test(cuda_outputs SLOW SOURCES test_outputs.c ${objects}
                USES test_support seissolc_cli seissolc_comm_mpi seissolc_all standin_solver cuda_standin)
endif()
