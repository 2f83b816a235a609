# seissolc_test(NAME SOURCES file... USES target... [SLOW])
#
# Makes the Criterion program test_NAME and registers it with CTest, labelled `quick` or `slow`.
# Tests see SOURCE_DIR (the checkout) and SHARED_DIR (the optional folder of reference data) as string macros.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
get_filename_component(default_shared ${PROJECT_SOURCE_DIR}/../shared ABSOLUTE)
set(SEISSOLC_SHARED_DIR ${default_shared} CACHE PATH "Reference data; tests that need it skip when it is absent")

function(seissolc_test_program name sources uses)
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${uses} m)
  target_compile_definitions(test_${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHARED_DIR="${SEISSOLC_SHARED_DIR}")
endfunction()

function(seissolc_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SLOW" "" "SOURCES;USES")
  seissolc_test_program(${name} "${arg_SOURCES}" "${arg_USES};PkgConfig::CRITERION")
  set(label quick)
  if(arg_SLOW)
    set(label slow)
  endif()
  add_test(NAME ${name} COMMAND test_${name} --jobs 1 --verbose)
  # Criterion exits with 0 after a leak unless AddressSanitizer aborts.
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900
                       ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;OMP_NUM_THREADS=1")
  if(arg_SLOW)
    set_tests_properties(${name} PROPERTIES COST 100) # Starts first, so that it does not end alone.
  endif()
endfunction()

# seissolc_mpi_test(NAME SOURCES file... USES target... RANKS count... [ARGS argument...] [TIMEOUT seconds] [SLOW])
#
# Makes the plain program test_NAME, and registers NAME_COUNT for each count of ranks, started by mpirun. It fails by
# a non-zero exit status. Does nothing in a build without MPI.
#
# A test that starts ranks itself runs the shell command SEISSOLC_MPIRUN followed by a count and a program.
if(SEISSOLC_MPI)
  set(SEISSOLC_MPI_ENVIRONMENT
      OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
      OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive
      # Shared memory only, and no pause after a failure: start-up and exit then take a fraction of the time.
      OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
      OMPI_MCA_odls_base_sigkill_timeout=0
      ASAN_OPTIONS=abort_on_error=1:allocator_may_return_null=1 LSAN_OPTIONS=detect_leaks=0)
  # Telling Open MPI's leaks from ours takes a second for each rank, so only runs of up to three ask for it.
  set(SEISSOLC_MPI_FIND_LEAKS
      LSAN_OPTIONS=fast_unwind_on_malloc=0:print_suppressions=0:suppressions=${CMAKE_CURRENT_LIST_DIR}/mpi.supp)
  list(JOIN SEISSOLC_MPI_ENVIRONMENT " " settings)
  set(SEISSOLC_MPIRUN "env ${settings} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG}")
endif()

function(seissolc_mpi_test name)
  if(NOT SEISSOLC_MPI)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "SLOW" "TIMEOUT" "SOURCES;USES;RANKS;ARGS")
  seissolc_test_program(${name} "${arg_SOURCES}" "${arg_USES};seissolc_comm_mpi")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 120)
  endif()
  set(label quick)
  if(arg_SLOW)
    set(label slow)
  endif()
  foreach(count IN LISTS arg_RANKS)
    add_test(NAME ${name}_${count}
             COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${count} $<TARGET_FILE:test_${name}> ${arg_ARGS})
    set(environment ${SEISSOLC_MPI_ENVIRONMENT} OMP_NUM_THREADS=1)
    if(count LESS_EQUAL 3)
      list(APPEND environment ${SEISSOLC_MPI_FIND_LEAKS})
    endif()
    set_tests_properties(${name}_${count} PROPERTIES LABELS "${label};ranks" TIMEOUT ${arg_TIMEOUT}
                         ENVIRONMENT "${environment}")
  endforeach()
endfunction()

# seissolc_python_test(NAME SCRIPT file.py [NEEDS module...] [ARGS argument...])
#
# Registers a script that checks our files with an outside reader, labelled `python`. It runs in an empty folder of its
# own, and is skipped if a module is missing or if it exits with 77. Its environment has SEISSOLC (the program),
# SOURCE_DIR, SHARED_DIR and MPIRUN (a shell command, to be followed by a count and a program), and the build's
# packages on PYTHONPATH.
set(SEISSOLC_PYTHON "" CACHE FILEPATH "Python for the tests; by default that of scripts/install-python, or python3")
find_program(SEISSOLC_FOUND_PYTHON NAMES ${SEISSOLC_PYTHON} python3 HINTS ${PROJECT_SOURCE_DIR}/build-python/bin NO_CACHE)

function(seissolc_python_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SCRIPT" "NEEDS;ARGS")
  if(NOT SEISSOLC_FOUND_PYTHON)
    message(STATUS "The test ${name} is left out: there is no Python")
    return()
  endif()
  get_filename_component(script ${arg_SCRIPT} ABSOLUTE)
  list(JOIN arg_NEEDS , modules)
  add_test(NAME ${name}
           COMMAND sh -c [[rm -rf "$0" && mkdir "$0" && cd "$0" && exec "$@"]] ${CMAKE_CURRENT_BINARY_DIR}/${name}.run
                   ${SEISSOLC_FOUND_PYTHON} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/python_test.py ",${modules}" ${script}
                   ${arg_ARGS})
  set(environment OMP_NUM_THREADS=1 SEISSOLC=$<TARGET_FILE:seissolc> SOURCE_DIR=${PROJECT_SOURCE_DIR}
                  PYTHONPATH=${PROJECT_BINARY_DIR}/python SHARED_DIR=${SEISSOLC_SHARED_DIR} MPIRUN=${SEISSOLC_MPIRUN})
  set_tests_properties(${name} PROPERTIES LABELS python TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endfunction()
