# What the Criterion programs share: scratch.h and sample.h.
add_library(test_support STATIC sample.c scratch.c)
target_link_libraries(test_support PUBLIC seissolc_base PkgConfig::CRITERION)

# Each library run_NAME adds program.h for one program, whose path its users see as the string macro PROGRAM.
function(add_runner name path)
  add_library(run_${name} STATIC program.c)
  target_link_libraries(run_${name} PUBLIC test_support)
  target_compile_definitions(run_${name} PUBLIC PROGRAM="${path}")
endfunction()

add_runner(env env) # For tests that name the program in each command.
foreach(program IN ITEMS seissolc tensorgen)
  add_runner(${program} $<TARGET_FILE:${program}>)
  add_dependencies(run_${program} ${program})
endforeach()
if(SEISSOLC_MPI)
  target_compile_definitions(run_seissolc INTERFACE MPIRUN="${SEISSOLC_MPIRUN}")
endif()
