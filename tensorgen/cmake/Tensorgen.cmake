# tensorgen_add_program(NAME SOURCE file.tg [BACKEND simd|libxsmm|cuda|reference] [PRECISION double|single]
#                       [ARCH native|avx512|avx2|portable] [PARAMS name=value...] [TEST [ORACLE program]]
#                       [LANES n] [NO_FUSE] [AS_C runtime])
#
# Makes the static library NAME, with the header NAME.h and the table `const tg_program NAME`. The defaults are simd,
# double and native. TEST adds the CTest test NAME, which compares each kernel with the reference back end's: with
# the program ORACLE, if one has been built already. LANES and NO_FUSE are for cuda, which needs the CUDA language
# enabled. AS_C compiles cuda's source as C instead, for a runtime from tensorgen_add_cuda_runtime.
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

# tensorgen_add_cuda_runtime(NAME CUDART): what cuda programs link, built on a target that has CUDA's runtime API.
function(tensorgen_add_cuda_runtime name cudart)
  add_library(${name} STATIC ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../runtime/cuda.c)
  target_link_libraries(${name} PUBLIC tensorgen::runtime ${cudart})
endfunction()

# Makes the targets tensorgen_cuda, if the CUDA language is enabled, and tensorgen_libxsmm, if libxsmm is found. They are
# compiled in the project that uses them, so an installed tensorgen has both, whatever its own machine had.
function(tensorgen_find_backends)
  if(CMAKE_CUDA_COMPILER_LOADED AND NOT TARGET tensorgen_cuda)
    find_package(CUDAToolkit REQUIRED)
    tensorgen_add_cuda_runtime(tensorgen_cuda CUDA::cudart_static)
  endif()

  # libxsmm 1.17 has only static libraries, and needs xsmmnoblas after xsmm. Later versions lack the calls used here.
  find_path(LIBXSMM_INCLUDE_DIR libxsmm.h)
  find_library(LIBXSMM_LIBRARY xsmm)
  find_library(LIBXSMM_NOBLAS_LIBRARY xsmmnoblas)
  if(LIBXSMM_INCLUDE_DIR AND LIBXSMM_LIBRARY AND LIBXSMM_NOBLAS_LIBRARY)
    file(STRINGS ${LIBXSMM_INCLUDE_DIR}/libxsmm.h has_packed_kernels REGEX "libxsmm_create_xcsc_soa")
  endif()
  if(has_packed_kernels AND NOT TARGET tensorgen_libxsmm)
    find_package(Threads REQUIRED)
    add_library(tensorgen_libxsmm STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../runtime/gemm.c)
    target_include_directories(tensorgen_libxsmm SYSTEM PRIVATE ${LIBXSMM_INCLUDE_DIR})
    target_link_libraries(tensorgen_libxsmm PUBLIC tensorgen::runtime Threads::Threads
                          PRIVATE ${LIBXSMM_LIBRARY} ${LIBXSMM_NOBLAS_LIBRARY} ${CMAKE_DL_LIBS})
  endif()
endfunction()

# Runs tensorgen, with the arguments that follow, to make `output`.
function(_tensorgen_generate output source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "HEADER" "")
  if(arg_HEADER)
    list(APPEND arg_UNPARSED_ARGUMENTS --header ${arg_HEADER})
  endif()
  add_custom_command(
    OUTPUT ${output} ${arg_HEADER} DEPENDS tensorgen::tensorgen ${source} DEPFILE ${output}.d VERBATIM
    COMMAND tensorgen::tensorgen ${source} ${arg_UNPARSED_ARGUMENTS} --output ${output} --depfile ${output}.d)
endfunction()

function(_tensorgen_add_test name oracle stem)
  if(oracle)
    file(CONFIGURE OUTPUT ${stem}_test.c CONTENT "#include <tensorgen/compare.h>
extern const tg_program ${name}, ${oracle};
int main(void) { return tg_compare_all(&${name}, &${oracle}, stdout); }
")
  else()
    _tensorgen_generate(${stem}_test.c ${ARGN} --test)
  endif()
  add_executable(${name}_test ${stem}_test.c)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${name}_test PRIVATE -O1)
  target_link_libraries(${name}_test PRIVATE ${name} ${oracle})
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

function(tensorgen_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TEST;NO_FUSE" "SOURCE;BACKEND;ARCH;PRECISION;LANES;AS_C;ORACLE" "PARAMS")
  if(NOT arg_SOURCE OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tensorgen_add_program(${name}) needs SOURCE, and does not know '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  if(NOT arg_BACKEND)
    set(arg_BACKEND simd)
  endif()
  if(NOT arg_PRECISION)
    set(arg_PRECISION double)
  endif()
  if(arg_BACKEND MATCHES "^(reference|cuda)$")
    set(arg_ARCH portable)
  elseif(NOT arg_ARCH OR arg_ARCH STREQUAL native)
    tensorgen_native_arch(arg_ARCH)
  endif()
  set(options --backend ${arg_BACKEND} --arch ${arg_ARCH} --precision ${arg_PRECISION})
  if(arg_LANES)
    list(APPEND options --lanes ${arg_LANES})
  endif()
  if(arg_NO_FUSE)
    list(APPEND options --no-fuse)
  endif()

  set(runtime tensorgen::runtime)
  set(extension c)
  if(arg_AS_C)
    set(runtime ${arg_AS_C})
  elseif(arg_BACKEND STREQUAL cuda)
    set(runtime tensorgen_cuda)
    set(extension cu)
  elseif(arg_BACKEND STREQUAL libxsmm)
    set(runtime tensorgen_libxsmm)
  endif()
  if(NOT TARGET ${runtime})
    message(FATAL_ERROR "tensorgen_add_program(${name}): ${arg_BACKEND} was not found when tensorgen was added")
  endif()

  get_filename_component(source ${arg_SOURCE} ABSOLUTE)
  list(TRANSFORM arg_PARAMS PREPEND -D)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set(stem ${folder}/${name})
  file(MAKE_DIRECTORY ${folder})
  _tensorgen_generate(${stem}.${extension} ${source} --name ${name} ${arg_PARAMS} ${options} HEADER ${stem}.h)
  add_library(${name} STATIC ${stem}.${extension} ${stem}.h)
  set(flags_avx512 -mavx512f -mavx512dq -mtune=skylake-avx512)
  set(flags_avx2 -mavx2 -mfma)
  # Generated code says where it wants fused multiply-adds; the compiler must add none.
  target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${flags_${arg_ARCH}};-ffp-contract=off;-fno-math-errno>"
                         $<$<COMPILE_LANGUAGE:CUDA>:-fmad=false>)
  if(extension STREQUAL cu AND arg_PRECISION STREQUAL single)
    target_compile_options(${name} PRIVATE -ftz=true)
  endif()
  target_include_directories(${name} INTERFACE ${folder})
  target_link_libraries(${name} PUBLIC ${runtime})
  if(arg_TEST)
    _tensorgen_add_test(${name} "${arg_ORACLE}" ${stem} ${source} --name ${name} ${arg_PARAMS})
  endif()
endfunction()
