# tensorgen builds alone too: add this directory to any project, then call tensorgen_add_program.
cmake_minimum_required(VERSION 3.21)
project(tensorgen VERSION 0.1.0 LANGUAGES C)
find_package(OpenMP REQUIRED COMPONENTS C)
option(TENSORGEN_INSTALL "Install tensorgen and its CMake package" ${PROJECT_IS_TOP_LEVEL})

# A layer sees only the headers of those that it links.
function(tensorgen_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  set(root ${CMAKE_CURRENT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${root}/${name} SYMBOLIC)
  list(TRANSFORM arg_SOURCES PREPEND ${name}/)
  list(TRANSFORM arg_USES PREPEND tensorgen_)
  add_library(tensorgen_${name} STATIC ${arg_SOURCES})
  target_include_directories(tensorgen_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_compile_definitions(tensorgen_${name} PUBLIC _GNU_SOURCE)
  target_compile_features(tensorgen_${name} PUBLIC c_std_11)
  target_link_libraries(tensorgen_${name} PUBLIC ${arg_USES} m)
endfunction()

tensorgen_layer(support SOURCES context.c names.c text.c)
tensorgen_layer(syntax USES support SOURCES lexer.c parse.c parse_expression.c tree.c)
tensorgen_layer(ir USES support SOURCES function.c op.c print.c program.c stage.c tensor.c)
tensorgen_layer(check USES syntax ir SOURCES adjoint.c assignment.c constant.c effects.c expression.c groups.c kernel.c
                matrix_file.c number.c reference.c scope.c statement.c)
tensorgen_layer(passes USES ir SOURCES barriers.c colour.c contraction.c cost.c footprint.c fuse.c gemm.c gpu_cost.c
                graph.c hoist.c loops.c occupancy.c order.c pattern.c pipeline.c plain.c schedule.c share.c sparsity.c
                teams.c unroll.c)
tensorgen_layer(derive USES passes SOURCES activity.c bars.c derive.c frame.c singularities.c replay.c rules.c transfers.c)
tensorgen_layer(emit USES passes SOURCES body.c cpu_gemm.c cpu_kernel.c cpu_prefetch.c cpu_stage.c cpu_transfer.c
                dense.c gpu_arguments.c gpu_kernel.c gpu_stage.c gpu_transfer.c header.c report.c source.c table.c
                target.c tuning.c)
tensorgen_layer(driver USES check derive emit SOURCES compile.c)

tensorgen_layer(chain USES driver SOURCES chain.c)

add_executable(tensorgen driver/main.c)
target_link_libraries(tensorgen PRIVATE tensorgen_driver)
target_compile_definitions(tensorgen PRIVATE TENSORGEN_VERSION="${PROJECT_VERSION}")

# What generated code and its callers link.
add_library(tensorgen_runtime STATIC runtime/compare.c runtime/loop.c runtime/runtime.c)
target_include_directories(tensorgen_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/runtime>)
target_compile_features(tensorgen_runtime PUBLIC c_std_11)
target_link_libraries(tensorgen_runtime PUBLIC m PRIVATE OpenMP::OpenMP_C)

foreach(part IN ITEMS runtime chain)
  add_library(tensorgen::${part} ALIAS tensorgen_${part})
endforeach()
add_executable(tensorgen::tensorgen ALIAS tensorgen)

include(cmake/Tensorgen.cmake)
tensorgen_find_backends()

# What the Python package calls.
tensorgen_layer(binding USES driver runtime SOURCES array.c call.c slot.c translate.c)
target_link_libraries(tensorgen_binding PRIVATE OpenMP::OpenMP_C)
set_target_properties(tensorgen_binding PROPERTIES EXCLUDE_FROM_ALL ON POSITION_INDEPENDENT_CODE ON)
foreach(arch IN ITEMS avx512 avx2 portable)
  tensorgen_c_flags(flags ${arch})
  list(JOIN flags " " flags)
  target_compile_definitions(tensorgen_binding PRIVATE TG_FLAGS_${arch}="${flags}")
endforeach()

if(TENSORGEN_INSTALL)
  include(cmake/Install.cmake)
endif()
