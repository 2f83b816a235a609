/* One iteration of a stage as a graph of steps on single entries, with zeros dropped and equal steps shared. Its
 * loads see memory as it was before the iteration; what the stage writes is listed, not yet stored. */
#pragma once

#include "ir/stage.h"

typedef struct graph_write {
  location at;
  int value;
  int overwrites; /* The step that loads the old value, or -1. */
} graph_write;

/* Streams have a base of 0, so an offset is an address in the tensor. */
typedef struct graph {
  step_list steps;
  stream_list streams;
  column_list columns;
  ARRAY(graph_write) writes;
} graph;

graph graph_build(context *c, const stage *s);
