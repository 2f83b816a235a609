# Installs libseissolc for find_package(seissolc) and for pkg-config. Every path is relative, so the tree may be moved.
include(CMakePackageConfigHelpers)
set(home ${CMAKE_INSTALL_LIBDIR}/cmake/seissolc)
install(TARGETS seissolc_shared EXPORT seissolc INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ../include/seissolc.h TYPE INCLUDE)
install(EXPORT seissolc NAMESPACE seissolc:: FILE seissolcConfig.cmake DESTINATION ${home})
write_basic_package_version_file(seissolcConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/seissolcConfigVersion.cmake DESTINATION ${home})

file(RELATIVE_PATH prefix_from_pc /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(seissolc.pc.in seissolc.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/seissolc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
