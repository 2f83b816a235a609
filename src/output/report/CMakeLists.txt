# The page's own files become the strings of page.h. The scripts are joined in this order.
set(scripts text.js plot.js sources.js degrees.js overlays.js maps.js movie.js faults.js model.js traces.js shaking.js run.js)
list(TRANSFORM scripts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/)
add_custom_command(
  OUTPUT page.c
  COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page "-DSCRIPTS=${scripts}" -DOUTPUT=page.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake page/page.html page/page.css ${scripts}
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c)
seissolc_module(report SOURCES ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page.c
                USES seissolc_seismograms seissolc_json PRIVATE seissolc_submesh seissolc_plan)
