# Tests of the cuda back end: those that need nvcc, and those on the stand-in.
include(${PROJECT_SOURCE_DIR}/tensorgen/examples/examples.cmake)

# The case calls whichever solver library a program links. As objects, it comes before that library on the link line.
add_library(coupled_objects OBJECT coupled.c)
target_link_libraries(coupled_objects PUBLIC seissolc_base seissolc_lts seissolc_mesh m)
target_include_directories(coupled_objects PUBLIC $<TARGET_PROPERTY:seissolc_proxy,INTERFACE_INCLUDE_DIRECTORIES>)
add_library(coupled_case INTERFACE)
target_link_libraries(coupled_case INTERFACE coupled_objects $<TARGET_OBJECTS:coupled_objects>)
if(NOT TARGET rank_trials)
  add_subdirectory(../solver/ranks trials)
endif()

# add_tool(NAME SOURCE target...): a plain program in the build's tests folder.
function(add_tool name source)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

# add_card_tools(SOLVER RUNTIME SUFFIX): the programs that scripts/gpu-check runs, on that solver library and GPU runtime.
function(add_card_tools solver runtime suffix)
  add_tool(card${suffix} card.c ${runtime})
  add_tool(bandwidth${suffix} bandwidth.c ${runtime} seissolc_base)
  add_tool(agree${suffix} agree.c coupled_case ${solver} tensorgen_runtime)
  add_tool(check_adjoint${suffix} check_adjoint.c rank_trials ${solver} tensorgen_runtime)
endfunction()
include(tuning/variants.cmake)

# add_example(NAME EXAMPLE option...): a program of one of tensorgen's examples.
function(add_example name example)
  tensorgen_add_program(${name} SOURCE ${TENSORGEN_EXAMPLE_${example}_SOURCE} ${ARGN}
                        PARAMS ${TENSORGEN_EXAMPLE_${example}_PARAMS})
endfunction()

foreach(example IN LISTS TENSORGEN_EXAMPLES)
  add_example(${example}_oracle ${example} BACKEND reference)
  target_compile_options(${example}_oracle PRIVATE -O0)
endforeach()

if(SEISSOLC_GPU)
  include(card.cmake)
endif()
if(SEISSOLC_TESTS)
  add_test(NAME best_rows COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/tuning/best_rows.cmake)
  add_test(NAME cards COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/cards.cmake)
  set_tests_properties(best_rows cards PROPERTIES LABELS quick)
  include(standin.cmake)
  include(levers.cmake)
endif()
if(SEISSOLC_TESTS AND SEISSOLC_CUDA)
  find_package(CUDAToolkit REQUIRED)
  find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(NCCL_INCLUDE_DIR)
    add_library(nccl_declarations OBJECT nccl_declarations.c)
    target_include_directories(nccl_declarations PRIVATE ${PROJECT_SOURCE_DIR}/src/solver/device)
    target_include_directories(nccl_declarations SYSTEM PRIVATE ${NCCL_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
  endif()
endif()
if(SEISSOLC_TESTS AND SEISSOLC_MPI)
  add_subdirectory(ranks)
endif()
