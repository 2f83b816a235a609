# Files and habits as users have them, through the program.
if(4 IN_LIST SEISSOLC_ORDERS)
  seissolc_python_test(clock SCRIPT clock.py NEEDS h5py obspy)
endif()
if(2 IN_LIST SEISSOLC_ORDERS)
  seissolc_python_test(stations SCRIPT stations.py NEEDS obspy)
  seissolc_python_test(events SCRIPT events.py NEEDS obspy)
  seissolc_python_test(faults SCRIPT faults.py NEEDS numpy)
endif()
