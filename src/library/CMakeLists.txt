find_package(OpenMP REQUIRED COMPONENTS C)
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/shared\\.c$")
seissolc_module(library SOURCES ${sources} USES seissolc_run
                PRIVATE seissolc_observers seissolc_comm_mpi OpenMP::OpenMP_C)
target_include_directories(seissolc_library PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(seissolc_library PRIVATE SEISSOLC_VERSION="${PROJECT_VERSION}")

# libseissolc.so is made of the same objects as the program, and shows only the calls of seissolc.h.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(seissolc_shared SHARED shared.c $<TARGET_OBJECTS:seissolc_library>)
target_link_libraries(seissolc_shared PRIVATE seissolc_solver seissolc_all)
target_include_directories(seissolc_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(seissolc_shared PRIVATE LINKER:--version-script=${exports}
                    $<$<NOT:$<BOOL:${SEISSOLC_SANITIZE}>>:LINKER:--no-undefined>)
set_target_properties(seissolc_shared PROPERTIES OUTPUT_NAME seissolc EXPORT_NAME seissolc LINK_DEPENDS ${exports}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT SKBUILD) # A wheel cannot hold links.
  set_target_properties(seissolc_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
add_library(seissolc::seissolc ALIAS seissolc_shared)
