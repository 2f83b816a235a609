# Tests of the cuda back end: those that need nvcc, and those on the stand-in.
include(${PROJECT_SOURCE_DIR}/tensorgen/examples/examples.cmake)

add_library(coupled_case STATIC coupled.c)
target_link_libraries(coupled_case PUBLIC seissolc_base seissolc_lts seissolc_mesh m)
target_include_directories(coupled_case PUBLIC $<TARGET_PROPERTY:seissolc_solver_core,INTERFACE_INCLUDE_DIRECTORIES>)

# add_tool(NAME SOURCE target...): a plain program in the build's tests folder.
function(add_tool name source)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

# add_example(NAME EXAMPLE option...): a program of one of tensorgen's examples.
function(add_example name example)
  tensorgen_add_program(${name} SOURCE ${TENSORGEN_EXAMPLE_${example}_SOURCE} ${ARGN}
                        PARAMS ${TENSORGEN_EXAMPLE_${example}_PARAMS})
endfunction()

foreach(example IN LISTS TENSORGEN_EXAMPLES)
  add_example(${example}_oracle ${example} BACKEND reference)
  target_compile_options(${example}_oracle PRIVATE -O0)
endforeach()

if(SEISSOLC_CUDA)
  include(card.cmake)
endif()
if(SEISSOLC_TESTS)
  include(standin.cmake)
endif()
if(SEISSOLC_TESTS AND SEISSOLC_MPI)
  add_subdirectory(ranks)
endif()
