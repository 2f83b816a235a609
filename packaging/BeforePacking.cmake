# CPack runs this on the installed tree, before it packs it.
cmake_policy(VERSION 3.21)
if(CPACK_INSTALLED_DIRECTORIES)
  return() # A package of the sources.
endif()
if(NOT "portable" IN_LIST CPACK_SEISSOLC_ARCHS)
  message(WARNING "This package has kernels only for '${CPACK_SEISSOLC_ARCHS}'. scripts/package makes one for any CPU.")
endif()

# Debian wants compressed manuals, and the licence under the name copyright.
if(CPACK_GENERATOR STREQUAL DEB)
  set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
  file(GLOB pages ${share}/man/man1/*.1)
  execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME ${share}/doc/seissolc/LICENSE ${share}/doc/seissolc/copyright)
endif()
