# find_package(tensorgen) gives tensorgen_add_program, and the targets tensorgen::tensorgen (the command),
# tensorgen::runtime and tensorgen::chain. Enable the CUDA language first for the cuda back end.
if(CMAKE_VERSION VERSION_LESS 3.21 OR NOT CMAKE_C_COMPILER_LOADED)
  set(tensorgen_FOUND FALSE)
  set(tensorgen_NOT_FOUND_MESSAGE "tensorgen needs CMake 3.21 or later, and a project with the C language enabled")
  return()
endif()
cmake_policy(VERSION 3.21)
include(CMakeFindDependencyMacro)
find_dependency(OpenMP COMPONENTS C)
include(${CMAKE_CURRENT_LIST_DIR}/tensorgenTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Tensorgen.cmake)
tensorgen_find_backends()
