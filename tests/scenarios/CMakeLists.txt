seissolc_test(scenarios SOURCES test_helsinki.c USES run_seissolc SLOW)
if(6 IN_LIST SEISSOLC_ORDERS)
  target_compile_definitions(test_scenarios PRIVATE HAS_ORDER_6)
endif()
