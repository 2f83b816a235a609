/* Chooses the levels of each layer's material that become planes of the mesh.
 *
 * A cell has one material, so a sheet stands for its depths by their mean. A sheet is split where the running integral
 * of its departure from that mean, over the phase of a wave, is largest, until that is small everywhere. So every clear
 * jump is followed, a steep gradient gets flat cells, and the many thin beds of a well log are averaged. */
#pragma once

#include "mesher/strata.h"

/* A box whose layers are the sheets of another. It points into itself, so it is never copied. */
typedef struct sheets {
  layered_box box;
  strata strata;
  box_layer *layers;
  box_region *regions;
  split *splits;
} sheets;

/* Borrows `given`. Release `out` with sheets_free, after a failure too. */
status sheets_choose(const strata *given, sheets *out, error *err);

void sheets_free(sheets *s);
