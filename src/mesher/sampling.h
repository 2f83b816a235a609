/* Draws a sample of a box's cells, in a time that hardly depends on their number. A box always gives the same one. */
#pragma once

#include "mesh/padding.h"
#include "mesh/sample.h"
#include "mesher/layered_box.h"

/* Both are for a box that has been checked, and an empty `out`. See mesher_sample. */
status sample_bricks(const layered_box *b, mesh_sample *out, error *err);
status sample_graded(const layered_box *b, double many, mesh_sample *out, padding *around, error *err);
