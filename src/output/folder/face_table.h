/* A CSV file with a row for each face of some groups, in the order of their first sides in the whole mesh. */
#pragma once

#include "setup/model.h"

enum { FACE_ROW_WIDTH = 7 };

typedef struct face_row {
  global_id side;
  double values[FACE_ROW_WIDTH];
} face_row;

/* With no values yet, for a face that this rank leads. */
face_row face_row_of(const model *m, const face_group *g, int64_t face);

/* Collective. `header` names the columns. `rows` is NULL if memory ran out. */
status face_table_write(const model *m, const char *directory, const char *name, const char *header,
                        const face_row *rows, int64_t count, error *err);
