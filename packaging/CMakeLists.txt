# What `cmake --install` and CPack make of seissolc. tensorgen installs itself.
set(data ${CMAKE_INSTALL_DATADIR}/seissolc)

if(SKBUILD) # A wheel's commands. tensorgen's CMake package needs its own copy.
  install(TARGETS seissolc tensorgen DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  install(TARGETS seissolc)
endif()
configure_file(seissolc.1.in seissolc.1 @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/seissolc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES seissolc.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME seissolc)
install(FILES ../README.md ../CHANGELOG.md ../CITATION.cff ../LICENSE TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)

if(SEISSOLC_IO)
  include(Library.cmake)
  # The examples name each other by relative paths, so they keep the checkout's layout.
  install(DIRECTORY ../configs ../meshes ../examples/ DESTINATION ${data}/examples USE_SOURCE_PERMISSIONS
          REGEX "/configs/out[^/]*$" EXCLUDE PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY ../containers/slurm DESTINATION ${data} USE_SOURCE_PERMISSIONS)
endif()
if(SEISSOLC_IO AND NOT CMAKE_CROSSCOMPILING)
  # Without the variables of a launcher, such as Slurm's, the program does not start MPI.
  set(schema ${CMAKE_CURRENT_BINARY_DIR}/seissolc.schema.json)
  add_custom_command(
    OUTPUT ${schema} DEPENDS seissolc VERBATIM
    COMMAND sh -c [[env -i "LD_LIBRARY_PATH=$LD_LIBRARY_PATH" "$0" schema >"$1"]] $<TARGET_FILE:seissolc> ${schema})
  add_custom_target(schema_file ALL DEPENDS ${schema})
  install(FILES ${schema} DESTINATION ${data})
endif()

string(TOLOWER "${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR "The seissolc developers")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION [[
seissolc simulates seismic waves in the ground, and the sound that they make
in air and water, with local time stepping, on one core or many MPI ranks.
The package also has tensorgen, the tensor compiler that writes its kernels.]])
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/BeforePacking.cmake)
set(CPACK_SEISSOLC_ARCHS ${SEISSOLC_ARCHS})
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(\\.git(/|$)|build[^/]*/|out/|configs/out)" "/__pycache__/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(SEISSOLC_MPI)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin) # dpkg-shlibdeps adds the libraries.
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake (>= 3.21), gcc, gmsh")
include(CPack)
