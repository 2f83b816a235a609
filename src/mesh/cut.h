/* The first partition of a graph, by METIS. Private to seissolc_partition. */
#pragma once

#include "mesh/graph.h"

/* For a graph that is whole on this rank. */
status cut_graph(const workload *w, const graph *g, int32_t *part_of, error *err);
