/* Graphs, as work in one of the orders that its dependencies allow. */
#pragma once

#include "work.h"

cudaGraph_t graph_create(const work *sequence, int count); /* Copies it. */
