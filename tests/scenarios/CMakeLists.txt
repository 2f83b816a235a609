seissolc_program_test(scenarios test_helsinki.c USES seissolc_base SLOW)
if(6 IN_LIST SEISSOLC_ORDERS)
  target_compile_definitions(test_scenarios PRIVATE HAS_ORDER_6)
endif()
