# tensorgen_add_program(NAME SOURCE file.tg [BACKEND simd|reference] [ARCH native|avx512|avx2|portable]
#                       [PRECISION double|single] [PARAMS name=value...] [TEST])
#
# Makes the static library NAME, with the header NAME.h and the table `const tg_program NAME`. The defaults are simd,
# native and double. TEST adds the CTest test NAME, which compares each kernel with the reference back end's.
include(CheckCSourceCompiles)

# Sets `variable` to the best architecture that this machine has.
function(tensorgen_native_arch variable)
  set(CMAKE_REQUIRED_FLAGS -march=native)
  set(CMAKE_REQUIRED_QUIET ON)
  set(arch portable)
  if(NOT CMAKE_CROSSCOMPILING)
    check_c_source_compiles("int main(void) { return __AVX2__ + __FMA__; }" TENSORGEN_HAS_AVX2)
    check_c_source_compiles("int main(void) { return __AVX512F__ + __AVX512DQ__; }" TENSORGEN_HAS_AVX512)
  endif()
  if(TENSORGEN_HAS_AVX512)
    set(arch avx512)
  elseif(TENSORGEN_HAS_AVX2)
    set(arch avx2)
  endif()
  set(${variable} ${arch} PARENT_SCOPE)
endfunction()

function(tensorgen_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TEST" "SOURCE;BACKEND;ARCH;PRECISION" "PARAMS")
  if(NOT arg_SOURCE OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tensorgen_add_program(${name}) needs SOURCE, and does not know '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  if(NOT arg_BACKEND)
    set(arg_BACKEND simd)
  endif()
  if(NOT arg_PRECISION)
    set(arg_PRECISION double)
  endif()
  if(arg_BACKEND STREQUAL reference)
    set(arg_ARCH portable)
  elseif(NOT arg_ARCH OR arg_ARCH STREQUAL native)
    tensorgen_native_arch(arg_ARCH)
  endif()
  get_filename_component(source ${arg_SOURCE} ABSOLUTE)
  list(TRANSFORM arg_PARAMS PREPEND -D)
  set(command tensorgen ${source} --name ${name} ${arg_PARAMS})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set(stem ${folder}/${name})
  file(MAKE_DIRECTORY ${folder})

  add_custom_command(
    OUTPUT ${stem}.c ${stem}.h DEPENDS tensorgen ${source} DEPFILE ${stem}.d VERBATIM
    COMMAND ${command} --backend ${arg_BACKEND} --arch ${arg_ARCH} --precision ${arg_PRECISION}
            --output ${stem}.c --header ${stem}.h --depfile ${stem}.d)
  add_library(${name} STATIC ${stem}.c ${stem}.h)
  set(flags_avx512 -mavx512f -mavx512dq)
  set(flags_avx2 -mavx2 -mfma)
  # Generated code says where it wants fused multiply-adds; the compiler must add none.
  target_compile_options(${name} PRIVATE ${flags_${arg_ARCH}} -ffp-contract=off -fno-math-errno)
  target_include_directories(${name} INTERFACE ${folder})
  target_link_libraries(${name} PUBLIC tensorgen_runtime)

  if(arg_TEST)
    add_custom_command(
      OUTPUT ${stem}_test.c DEPENDS tensorgen ${source} DEPFILE ${stem}_test.d VERBATIM
      COMMAND ${command} --test --output ${stem}_test.c --depfile ${stem}_test.d)
    add_executable(${name}_test ${stem}_test.c)
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(${name}_test PRIVATE -O1)
    target_link_libraries(${name}_test PRIVATE ${name})
    add_test(NAME ${name} COMMAND ${name}_test)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()
