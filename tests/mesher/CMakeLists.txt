seissolc_test(mesher SOURCES test_bricks.c test_graded.c test_quality.c ../mesh/support.c USES seissolc_mesher)
