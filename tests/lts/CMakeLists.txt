seissolc_test(lts SOURCES graph.c test_clusters.c test_cost.c test_reversal.c test_schedule.c USES seissolc_lts)
