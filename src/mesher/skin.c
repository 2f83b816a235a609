#include "mesher/skin.h"

#include <stdlib.h>
#include <string.h>

int skin_sheet_of(const skin *s, int level) {
  int sheet = 0;
  while (s->first_level[sheet + 1] <= level) sheet++;
  return sheet;
}

int skin_prisms_on(const skin *s, const lattice_cell *cell) {
  int on_top = 0;
  for (int k = 0; k < 4; k++) on_top += cell->corner[k][2] == 0;
  return on_top == 3 ? s->levels : 0;
}

static int by_place(const void *left, const void *right) {
  const int32_t *a = left, *b = right;
  return a[0] != b[0] ? a[0] - b[0] : a[1] - b[1];
}

/* The triangle's corners go down one after another, in an order that neighbours share, so their diagonals agree. */
lattice_cell skin_cell(const skin *s, const lattice_cell *under, int number) {
  const int level = number / CELLS_PER_PRISM;
  const int which = number % CELLS_PER_PRISM;
  int32_t triangle[4][3];
  int count = 0;
  for (int k = 0; k < 4; k++) {
    if (under->corner[k][2] == 0) memcpy(triangle[count++], under->corner[k], sizeof *triangle);
  }
  qsort(triangle, (size_t)count, sizeof *triangle, by_place);
  lattice_cell cell = {.generation = 0};
  for (int k = 0; k < 4; k++) {
    const int own_level = level + (k <= which);
    memcpy(cell.corner[k], triangle[k <= which ? k : k - 1], sizeof *triangle);
    cell.corner[k][2] = own_level == s->levels ? 0 : LATTICE_LIMIT - own_level;
  }
  return cell;
}
