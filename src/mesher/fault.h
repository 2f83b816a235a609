/* The geometry of a box's fault, in m, and what it asks of the box. fault_lattice.h has the method. */
#pragma once

#include "mesher/strata.h"

/* An edge of the fault is moved on to a top or a wall that is nearer than this share of its cells' size. */
static const double FAULT_SNAP = 0.125;

/* The lattice's x and y are the box's, turned about the fault's centre by at most 45 degrees. */
typedef struct fault_frame {
  double center[3];
  double strike[3], down_dip[3], normal[3]; /* Of unit length. The last points into the hanging wall. */
  double cosine, sine;                      /* Of the turn, which is clockwise. */
  int along, across;                        /* The lattice's axes along the strike and across it. */
  double run;                               /* How far the fault moves along the second for each metre down. */
  bool is_steep;
} fault_frame;

fault_frame fault_frame_of(const box_fault *f);

/* Turns x and y from the lattice's frame into the box's for a `sense` of 1, and back for -1. */
void fault_turn(const fault_frame *frame, int sense, double position[3]);

bounds fault_bounds(const box_fault *f);

double fault_distance(const box_fault *f, const fault_frame *frame, const double position[3]);

/* Of the part between two heights. */
double fault_area_between(const box_fault *f, double low, double high);

/* At the depths of a dipping fault the lattice's cubes are flat. This is how much higher they would be between two
 * heights if they were not. It is 0 without a fault. */
double fault_extra_height(const box_fault *f, double low, double high);

/* The part of the box's length along an axis whose cubes may be narrowed to make their number whole. */
double fault_free_length(const layered_box *b, int axis);

/* Gives `out` the fault of `asked` with its size chosen, or refuses one that cannot be meshed in that box. */
status fault_settle(const layered_box *asked, const strata *s, box_fault *out, error *err);
