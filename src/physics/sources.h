/* Point sources: the term of kernels/sources.tg, which adds them at the end of each prediction. */
#pragma once

#include "physics/material.h"
#include "physics/time_function.h"

/* With g the time function, the moment rate is moment * g(t), and the force is force * g(t). A fluid takes only a
 * third of the moment's trace, as a pressure. */
typedef struct point_source {
  mesh_point place;
  double moment[STRESSES]; /* In the order of the stresses. A positive trace explodes. */
  double force[3];
  time_function time_function;
  /* NULL, or borrowed: this is one cell's share of a source, with these weights on its nodes (spread.h). Their
   * slopes follow if the set has any. */
  const double *spread;
} point_source;

/* The term's data: those in this rank's part, in input order. */
typedef struct source_set {
  int64_t count;
  const point_source *items;
  bool on_time;    /* Otherwise they are half of the shortest step late, as SeisSol's are. */
  bool has_slopes; /* An adjoint run is to give the gradient by their positions. */
} source_set;

extern const term sources_term;

const source_set *problem_sources(const problem *p); /* An empty one, if it does not use the term. */
