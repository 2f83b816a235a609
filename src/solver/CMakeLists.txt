# The headers in this folder are the solver's interface. The physics may use `domain` too, and each subfolder includes only those before
# it: device, domain, sampling, ranks, stepping, adjoint (tests/solver/includes.cmake checks that).
find_package(OpenMP REQUIRED COMPONENTS C)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/device/(cuda[a-z_]*|no_gpu)\\.c$")
seissolc_module(solver_core OBJECT USES seissolc_base seissolc_lts seissolc_comm seissolc_mesh
                PRIVATE seissolc_kernels OpenMP::OpenMP_C SOURCES ${sources})

# seissolc_add_solver(NAME TABLE [CUDA_RUNTIME]): the solver, the physics and the proxy as one library, with one table of kernels (seissolc_kernel_table),
# and with the GPU as a device if a runtime is given (tensorgen_add_cuda_runtime).
function(seissolc_add_solver name table)
  set(gpu no_gpu.c)
  if(ARGN)
    set(gpu cuda.c cuda_batch.c cuda_graphs.c cuda_memory.c cuda_nccl.c)
  endif()
  list(TRANSFORM gpu PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/device/)
  find_package(Threads REQUIRED)
  find_package(OpenMP REQUIRED COMPONENTS C)
  add_library(${name} STATIC ${gpu})
  target_link_libraries(${name} PUBLIC seissolc_solver_core seissolc_physics seissolc_proxy
                        PRIVATE ${table} ${ARGN} OpenMP::OpenMP_C Threads::Threads
                        ${CMAKE_DL_LIBS})
endfunction()

if(SEISSOLC_GPU)
  set(runtime tensorgen_${SEISSOLC_GPU})
endif()
seissolc_add_solver(seissolc_solver seissolc_all_kernels ${runtime})
