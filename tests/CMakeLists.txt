# These need no file format. `support` has no tests of its own.
foreach(suite IN ITEMS support tensorgen base lts comm mesh solver cli standin cuda)
  add_subdirectory(${suite})
endforeach()
if(SEISSOLC_IO)
  foreach(suite IN ITEMS mesher io values earth points plan seissol fuzz results snapshots report physics inverse package scenarios
                       accuracy inputs library faults studies measures manual)
    add_subdirectory(${suite})
  endforeach()
endif()
