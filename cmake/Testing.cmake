# seissolc_test(NAME SOURCES file... USES target... [SLOW])
#
# Makes the Criterion program test_NAME and registers it with CTest, labelled `quick` or `slow`.
# Tests see SOURCE_DIR (the checkout) and SHARED_DIR (the optional folder of reference data) as string macros.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
get_filename_component(default_shared ${PROJECT_SOURCE_DIR}/../shared ABSOLUTE)
set(SEISSOLC_SHARED_DIR ${default_shared} CACHE PATH "Reference data; tests that need it skip when it is absent")

function(seissolc_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SLOW" "" "SOURCES;USES")
  add_executable(test_${name} ${arg_SOURCES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${arg_USES} PkgConfig::CRITERION m)
  target_compile_definitions(test_${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHARED_DIR="${SEISSOLC_SHARED_DIR}")
  set(label quick)
  if(arg_SLOW)
    set(label slow)
  endif()
  add_test(NAME ${name} COMMAND test_${name} --jobs 1 --verbose)
  # Criterion exits with 0 after a leak unless AddressSanitizer aborts.
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900
                       ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;OMP_NUM_THREADS=1")
endfunction()
