# The Python package tensorgen: its modules, its C library, and the headers that generated code includes. It needs no
# file outside its folder, and no Python to build. In the build tree it is python/tensorgen, made of links.
include(GNUInstallDirs)
set(tensorgen_package ${PROJECT_BINARY_DIR}/python/tensorgen)
set(tensorgen_headers ${PROJECT_SOURCE_DIR}/tensorgen/runtime/tensorgen)
set(tensorgen_exports ${PROJECT_SOURCE_DIR}/tensorgen/binding/exports.map)
file(GLOB tensorgen_modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/tensorgen/*.py
                                              ${PROJECT_SOURCE_DIR}/python/tensorgen/py.typed)

add_library(tensorgen_python MODULE $<TARGET_OBJECTS:tensorgen_binding>)
target_link_libraries(tensorgen_python PRIVATE tensorgen_binding)
target_link_options(tensorgen_python PRIVATE LINKER:--version-script=${tensorgen_exports})
set_target_properties(tensorgen_python PROPERTIES OUTPUT_NAME tensorgen_binding LINK_DEPENDS ${tensorgen_exports}
                      LIBRARY_OUTPUT_DIRECTORY ${tensorgen_package} LINKER_LANGUAGE C)

file(MAKE_DIRECTORY ${tensorgen_package}/include)
file(CREATE_LINK ${tensorgen_headers} ${tensorgen_package}/include/tensorgen SYMBOLIC)
foreach(module IN LISTS tensorgen_modules)
  get_filename_component(name ${module} NAME)
  file(CREATE_LINK ${module} ${tensorgen_package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  set(tensorgen_destination ${SKBUILD_PLATLIB_DIR}/tensorgen)
else()
  set(tensorgen_destination ${CMAKE_INSTALL_LIBDIR}/tensorgen/python/tensorgen)
endif()
install(TARGETS tensorgen_python DESTINATION ${tensorgen_destination} COMPONENT tensorgen_python)
install(FILES ${tensorgen_modules} DESTINATION ${tensorgen_destination} COMPONENT tensorgen_python)
install(DIRECTORY ${tensorgen_headers} DESTINATION ${tensorgen_destination}/include COMPONENT tensorgen_python)
