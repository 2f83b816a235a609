# The stand-in for the CUDA runtime, which include/standin.h describes.
add_library(cuda_standin STATIC
            block.c capture.c copy.c device.c event.c fiber.c graph.c handle.c kernel.c memory.c pipeline.c
            stream.c trap.c)
target_include_directories(cuda_standin PUBLIC include ${PROJECT_SOURCE_DIR}/tensorgen/runtime)
target_link_libraries(cuda_standin PUBLIC m)

seissolc_test(standin SOURCES rig.c test_capture.c test_kernels.c test_memory.c test_streams.c USES cuda_standin)
