# seissolc_module(NAME SOURCES file... [USES target...] [PRIVATE target...])
#
# Makes the static library seissolc_NAME from the current directory. Its headers are included as
# "DIRECTORY/header.h", and only by targets that link it, so an include against the module order fails the build.
function(seissolc_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PRIVATE")
  get_filename_component(directory ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(root ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${directory} SYMBOLIC)
  add_library(seissolc_${name} STATIC ${arg_SOURCES})
  target_include_directories(seissolc_${name} PUBLIC ${root})
  target_link_libraries(seissolc_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()
