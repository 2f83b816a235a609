include(${PROJECT_SOURCE_DIR}/tensorgen/examples/examples.cmake)

# The compiler as a library, the list of GEMMs, and the runtime.
add_executable(emit_gemm_list emit_gemm_list.c)
set_target_properties(emit_gemm_list PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(emit_gemm_list PRIVATE tensorgen_chain)
add_custom_command(OUTPUT generated/listed.c DEPENDS emit_gemm_list COMMAND emit_gemm_list generated/listed.c VERBATIM)
tensorgen_add_program(small_simd SOURCE small.tg ARCH portable PRECISION single)
tensorgen_add_program(small_reference SOURCE small.tg BACKEND reference)
tensorgen_add_program(small_wrong SOURCE small.tg ARCH portable PARAMS error=1e-10)
tensorgen_add_program(corners SOURCE corners.tg ARCH portable)
tensorgen_add_program(conditions SOURCE conditions.tg ARCH portable)
find_package(OpenMP REQUIRED COMPONENTS C)
seissolc_test(tensorgen
  SOURCES arguments.c compiling.c test_adjoints.c test_conditions.c test_constants.c test_errors.c test_gemm_list.c
          test_groups.c test_mutations.c test_passes.c test_runtime.c test_tuning.c ${CMAKE_CURRENT_BINARY_DIR}/generated/listed.c
  USES test_support tensorgen_chain conditions corners small_simd small_reference small_wrong OpenMP::OpenMP_C)

seissolc_test(tensorgen_command SOURCES test_command.c USES run_tensorgen)

# The Python package, and its C library alone. Python cannot load a sanitized library.
seissolc_test(tensorgen_binding SOURCES test_binding.c USES tensorgen_binding bounds_simd)
if(NOT SEISSOLC_SANITIZE)
  seissolc_python_test(tensorgen_python SCRIPT test_package.py NEEDS numpy scipy ARGS ${PROJECT_BINARY_DIR}/python)
endif()

# The element-wise functions and interleaved pools, on each kind of vector.
set(archs portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND archs avx2 avx512)
endif()
foreach(topic IN ITEMS functions interleaved)
  seissolc_test(tensorgen_${topic} SOURCES arguments.c test_${topic}.c)
  set(listed)
  foreach(arch IN LISTS archs)
    foreach(precision IN ITEMS double single)
      tensorgen_add_program(${topic}_${arch}_${precision} SOURCE ${topic}.tg ARCH ${arch} PRECISION ${precision})
      target_link_libraries(test_tensorgen_${topic} PRIVATE ${topic}_${arch}_${precision})
      string(APPEND listed "PROGRAM(${topic}_${arch}_${precision})\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT generated/${topic}_programs.h CONTENT "${listed}")
endforeach()

# Random kernels, and naive loops for the same. For a longer hunt, configure with other values.
set(TENSORGEN_RANDOM_SEED 301 CACHE STRING "Number of the first random kernel")
set(TENSORGEN_RANDOM_COUNT 60 CACHE STRING "How many random kernels to test")
set(TENSORGEN_ADJOINT_COUNT 16 CACHE STRING "How many random adjoints to test")
add_executable(draw_kernels random/access.c random/adjoints.c random/expressions.c random/main.c random/refusal.c
               random/statements.c random/tensors.c)
target_link_libraries(draw_kernels PRIVATE tensorgen_driver)
set_target_properties(draw_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# draw(NAME LIBRARY COUNT [adjoints]) makes NAME.tg, and a library of its naive loops.
function(draw name library count)
  set(files ${generated}/${name}.tg ${generated}/${name}_naive.c)
  add_custom_command(OUTPUT ${files} DEPENDS draw_kernels VERBATIM
                     COMMAND draw_kernels ${TENSORGEN_RANDOM_SEED} ${count} ${files} ${ARGN})
  add_library(${library} STATIC random/data.c random/naive.c ${generated}/${name}_naive.c)
  target_include_directories(${library} PRIVATE random)
  target_link_libraries(${library} PUBLIC tensorgen_runtime)
  set_source_files_properties(${generated}/${name}_naive.c PROPERTIES COMPILE_OPTIONS "-O0;-w;-fno-sanitize=all")
endfunction()
draw(random naive_kernels ${TENSORGEN_RANDOM_COUNT})

# test_drawn(NAME LIBRARY MAIN LABEL LEVEL option...) compares NAME.tg, generated with those options of
# tensorgen_add_program and compiled at that optimisation level, with its naive loops.
function(test_drawn name library main label level)
  set(program ${name}_${label})
  tensorgen_add_program(${program} SOURCE ${PROJECT_BINARY_DIR}/tests/tensorgen/generated/${name}.tg ${ARGN})
  add_dependencies(${program} ${library})
  target_compile_options(${program} PRIVATE $<$<COMPILE_LANGUAGE:C>:${level}>)
  add_executable(test_${program} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/random/${main})
  set_target_properties(test_${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_definitions(test_${program} PRIVATE PROGRAM=${program})
  target_link_libraries(test_${program} PRIVATE ${program} ${library} m)
  add_test(NAME ${program} COMMAND test_${program})
  set_tests_properties(${program} PROPERTIES LABELS quick SKIP_RETURN_CODE 77 ENVIRONMENT OMP_NUM_THREADS=1)
endfunction()

function(test_random label level)
  test_drawn(random naive_kernels compare.c ${label} ${level} ${ARGN})
endfunction()

function(test_adjoints label)
  test_drawn(adjoints naive_adjoints compare_adjoints.c ${label} -O0 ${ARGN})
endfunction()

# test_examples(LABEL option...) compares each example with the reference back end, and with its known answers.
function(test_examples label)
  list(TRANSFORM TENSORGEN_EXAMPLES REPLACE "(.+)" "example_\\1.c" OUTPUT_VARIABLE sources)
  seissolc_test(examples_${label} SOURCES arguments.c ${sources})
  foreach(example IN LISTS TENSORGEN_EXAMPLES)
    set(program ${example}_${label})
    tensorgen_add_program(${program} SOURCE ${TENSORGEN_EXAMPLE_${example}_SOURCE} ${ARGN} TEST
                          PARAMS ${TENSORGEN_EXAMPLE_${example}_PARAMS})
    target_compile_options(${program} PRIVATE $<$<COMPILE_LANGUAGE:C>:-O1>)
    set_tests_properties(${program} PROPERTIES LABELS quick)
    target_compile_definitions(test_examples_${label} PRIVATE EXAMPLE_${example}=${program})
    target_link_libraries(test_examples_${label} PRIVATE ${program})
  endforeach()
endfunction()

function(test_backend label)
  test_random(${label} -O1 ${ARGN})
  test_examples(${label} ${ARGN})
endfunction()

test_random(reference_double -O0 BACKEND reference)
test_backend(simd BACKEND simd)
if(SEISSOLC_LIBXSMM)
  test_backend(libxsmm BACKEND libxsmm)
endif()
# Sanitized code takes several times as long to compile.
if(NOT SEISSOLC_SANITIZE)
  draw(adjoints naive_adjoints ${TENSORGEN_ADJOINT_COUNT} adjoints)
  test_adjoints(reference BACKEND reference)
  test_adjoints(simd ARCH portable)
  if(SEISSOLC_LIBXSMM)
    test_adjoints(libxsmm BACKEND libxsmm)
  endif()
  test_random(reference_single -O0 BACKEND reference PRECISION single)
  test_random(portable_double -O0 ARCH portable)
  test_random(portable_single -O0 ARCH portable PRECISION single)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    test_random(avx2_double -O0 ARCH avx2)
    test_random(avx2_single -O0 ARCH avx2 PRECISION single)
    test_random(avx512_single -O0 ARCH avx512 PRECISION single)
  endif()
endif()
