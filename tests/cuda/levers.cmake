# tensorgen's options for GPUs: they keep the bits, and they do to the machine code what they are meant to.
set(waves SOURCE ${PROJECT_SOURCE_DIR}/kernels/waves.tg PARAMS order=4 on_copy=1)
tensorgen_add_program(waves_without_levers ${waves} BACKEND cuda AS_C standin_runtime ONLY elastic_update,acoustic_update
                      LANES 8 TUNE width=2,threads=96,prefetch=0,async=0,hold=0,interleave=0,merge=0)
target_compile_options(waves_without_levers PRIVATE -O0)
seissolc_test(cuda_levers SOURCES test_levers.c USES waves_without_levers waves_o4_double_standin)

if(NOT SEISSOLC_SANITIZE)
  standin_random(standin_narrow LANES 8 TUNE width=2,threads=32,inline=1)
endif()

if(SEISSOLC_GPU STREQUAL cuda AND NOT SEISSOLC_CARD)
  seissolc_python_test(gpu_counts SCRIPT check_counts.py NEEDS numpy ARGS $<TARGET_FILE:tensorgen> ${CMAKE_CUDA_COMPILER})
endif()
