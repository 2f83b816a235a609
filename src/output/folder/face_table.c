#include "folder/face_table.h"

#include "folder/csv.h"
#include "folder/gather.h"
#include "folder/output_file.h"

enum { DIGITS = 12 };

face_row face_row_of(const model *m, const face_group *g, int64_t face) {
  const local_index side = g->sides[face][0];
  return (face_row){.side = CELL_FACES * mesh_cell_id(&m->mesh, side / CELL_FACES) + side % CELL_FACES};
}

typedef struct face_table {
  const char *header;
  comm_received rows;
} face_table;

static void print_table(FILE *file, const void *context) {
  const face_table *t = context;
  int width = 1;
  for (const char *c = t->header; *c != '\0'; c++) width += *c == ',';
  fprintf(file, "%s\n", t->header);
  const face_row *rows = t->rows.items;
  for (int64_t i = 0; i < t->rows.count; i++) {
    for (int c = 0; c < width; c++) csv_print_number(file, rows[i].values[c], DIGITS, c + 1 < width ? ',' : '\n');
  }
}

status face_table_write(const model *m, const char *directory, const char *name, const char *header,
                        const face_row *rows, int64_t count, error *err) {
  face_table table = {.header = header};
  status st = gather_in_order(m->problem.ranks, rows, count, sizeof *rows, &table.rows, err);
  if (st == OK) st = output_replace(m->problem.ranks, directory, name, print_table, &table, err);
  comm_received_free(&table.rows);
  return st;
}
