# Installs tensorgen for find_package(tensorgen). Every path in the package is relative, so the tree may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(home ${CMAKE_INSTALL_LIBDIR}/tensorgen)

install(TARGETS tensorgen EXPORT tensorgen)
install(TARGETS tensorgen_runtime EXPORT tensorgen INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY runtime/tensorgen TYPE INCLUDE)
install(FILES runtime/cuda.c runtime/driver.h runtime/driver_amd.c runtime/driver_nvidia.c runtime/gemm.c
        DESTINATION ${home}/runtime)
install(DIRECTORY runtime/hip DESTINATION ${home}/runtime)

# The compiler as a library. Its headers have plain names, and so stay out of the common include folder.
set(layers support syntax ir check passes derive emit driver chain)
foreach(layer IN LISTS layers)
  install(TARGETS tensorgen_${layer} EXPORT tensorgen ARCHIVE DESTINATION ${home} INCLUDES DESTINATION ${home}/include)
endforeach()
install(DIRECTORY support ir driver chain DESTINATION ${home}/include FILES_MATCHING PATTERN *.h)

foreach(part IN LISTS layers ITEMS runtime)
  set_target_properties(tensorgen_${part} PROPERTIES EXPORT_NAME ${part} POSITION_INDEPENDENT_CODE ON)
endforeach()
install(EXPORT tensorgen NAMESPACE tensorgen:: FILE tensorgenTargets.cmake DESTINATION ${home}/cmake)
write_basic_package_version_file(tensorgenConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/Hip.cmake cmake/Tensorgen.cmake cmake/tensorgenConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/tensorgenConfigVersion.cmake DESTINATION ${home}/cmake)

install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/tensorgen FILES_MATCHING PATTERN *.tg)
configure_file(packaging/tensorgen.1.in tensorgen.1 @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tensorgen.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/tensorgen.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME tensorgen)
