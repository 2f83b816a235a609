/* Compensated sums of the stress, for single precision: the term of kernels/compensation.tg. */
#pragma once

#include "physics/components.h"
#include "solver/term.h"

/* Its data: solid cells of the highest order, rising. */
typedef struct compensated_cells {
  int64_t count;
  const local_index *cells;
} compensated_cells;

extern const term compensation_term;

/* A stress is two records of this pool: of the normal stresses, and of the shear stresses. */
#define SOLID_MEMORY "memory_3"
enum { HALVES = 2, HALF = STRESSES / HALVES };

/* The record that has a half of the bulk of the cell in that place. */
int32_t compensation_bulk_record(const active_term *t, int64_t place, int half);

/* The same by cell. It is TG_NO_RECORD for IDLE_LANE, and for a cell that is not compensated. */
int32_t compensation_bulk_of_cell(const active_term *t, local_index cell, int half);
