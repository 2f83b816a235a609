seissolc_module(lts SOURCES clusters.c cost.c ladder.c reversal.c schedule.c starts.c USES seissolc_base seissolc_comm)
