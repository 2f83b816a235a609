# The hip back end. It calls hipcc, since CMake's own HIP language does not find the ROCm of Debian 12.

# Makes the target tensorgen_hip.
function(_tensorgen_find_hip)
  find_program(TENSORGEN_HIPCC hipcc HINTS ENV ROCM_PATH ENV HIP_PATH PATHS /opt/rocm PATH_SUFFIXES bin)
  get_filename_component(hipcc ${TENSORGEN_HIPCC} REALPATH)
  get_filename_component(root ${hipcc}/../.. ABSOLUTE)
  find_path(TENSORGEN_HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS ${root}/include)
  find_library(TENSORGEN_HIP_LIBRARY amdhip64 HINTS ${root}/lib ${root}/lib64)
  if(NOT TENSORGEN_HIPCC OR NOT TENSORGEN_HIP_INCLUDE_DIR OR NOT TENSORGEN_HIP_LIBRARY)
    message(FATAL_ERROR "Code for ${TENSORGEN_HIP_ARCHITECTURES} needs hipcc, and HIP's headers and library. "
                        "Set ROCM_PATH to a ROCm, or install Debian's package hipcc.")
  endif()
  add_library(tensorgen_hip_api INTERFACE)
  target_include_directories(tensorgen_hip_api INTERFACE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../runtime/hip)
  target_include_directories(tensorgen_hip_api SYSTEM INTERFACE ${TENSORGEN_HIP_INCLUDE_DIR})
  target_compile_definitions(tensorgen_hip_api INTERFACE __HIP_PLATFORM_AMD__)
  target_link_libraries(tensorgen_hip_api INTERFACE ${TENSORGEN_HIP_LIBRARY})
  tensorgen_add_cuda_runtime(tensorgen_hip tensorgen_hip_api amd)
endfunction()

# Compiles STEM.hip to STEM.o. Like nvcc's, its code has no multiply-adds but those that are written, and in single no
# subnormal numbers.
function(_tensorgen_compile_hip stem precision)
  list(TRANSFORM TENSORGEN_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE flags)
  list(APPEND flags -O3 -std=c++17 -fPIC -fno-exceptions -ffp-contract=off)
  if(precision STREQUAL single)
    list(APPEND flags -fgpu-flush-denormals-to-zero)
  endif()
  separate_arguments(own_flags NATIVE_COMMAND "${TENSORGEN_HIP_FLAGS}")
  add_custom_command(
    OUTPUT ${stem}.o DEPENDS ${stem}.hip DEPFILE ${stem}.o.d VERBATIM COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd ${TENSORGEN_HIPCC} ${flags} ${own_flags}
            -I${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../runtime/hip
            "-I$<JOIN:$<TARGET_PROPERTY:tensorgen::runtime,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
            -MD -MF ${stem}.o.d -c ${stem}.hip -o ${stem}.o)
endfunction()
