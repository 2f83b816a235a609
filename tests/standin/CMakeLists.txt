# The stand-in for the CUDA runtime, which include/standin.h describes.
add_library(cuda_standin STATIC
            block.c capture.c copy.c device.c event.c fiber.c graph.c handle.c kernel.c memory.c pipeline.c
            stream.c trap.c)
target_include_directories(cuda_standin PUBLIC include ${PROJECT_SOURCE_DIR}/tensorgen/runtime)
target_link_libraries(cuda_standin PUBLIC m)

# The stand-in for NCCL. It is loaded at run time, and calls the other one in the program that has loaded it.
set(wire nccl_wire_absent.c)
if(SEISSOLC_MPI)
  set(wire nccl_wire.c)
endif()
add_library(nccl_standin MODULE nccl.c ${wire})
target_include_directories(nccl_standin PRIVATE $<TARGET_PROPERTY:cuda_standin,INTERFACE_INCLUDE_DIRECTORIES>
                           ${PROJECT_SOURCE_DIR}/src/solver/device)
target_link_libraries(nccl_standin PRIVATE $<$<BOOL:${SEISSOLC_MPI}>:MPI::MPI_C>)
target_sources(cuda_standin PRIVATE nccl_path.c)
set_source_files_properties(nccl_path.c PROPERTIES COMPILE_DEFINITIONS [[NCCL_STANDIN="$<TARGET_FILE:nccl_standin>"]])
target_link_options(cuda_standin INTERFACE LINKER:--export-dynamic)
add_dependencies(cuda_standin nccl_standin)

seissolc_test(standin SOURCES rig.c test_capture.c test_kernels.c test_memory.c test_nccl.c test_streams.c
              USES cuda_standin ${CMAKE_DL_LIBS})
target_include_directories(test_standin PRIVATE ${PROJECT_SOURCE_DIR}/src/solver/device)
