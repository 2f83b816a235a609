/* Random numbers, and the declarations of tensors. */
#include "draw.h"

#include <stdlib.h>

int below(drawing *d, int limit) {
  d->random = d->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (int)((d->random >> 33) % (uint64_t)limit);
}

int some_extent(drawing *d) { return d->square || chance(d, 85) ? d->extents[below(d, 3)] : 1 + below(d, 4); }

int new_index(drawing *d, int extent) {
  d->extent[d->index_count] = extent;
  return d->index_count++;
}

int volume(const drawing *d, const indices *set) {
  int points = 1;
  for (int i = 0; i < set->count; i++) points *= d->extent[set->at[i]];
  return points;
}

static void put_shape(FILE *out, const char *before, int number, const tensor *t) {
  fprintf(out, "  %s%d", before, number);
  for (int i = 0; i < t->rank; i++)
    fprintf(out, "%s%d%s", i == 0 ? "[" : ", ", t->extent[i], i + 1 == t->rank ? "]" : "");
}

static double some_value(drawing *d) {
  const double size = chance(d, 25) ? 1 : (1 + below(d, 15)) / 8.0;
  return chance(d, 50) ? size : -size;
}

/* Every row gets the same values in the same order, as in a selection or a difference matrix. */
static void fill_alike(drawing *d, const tensor *t, double *values) {
  const int columns = t->rank == 0 ? 1 : t->extent[t->rank - 1], terms = 1 + below(d, columns < 3 ? columns : 3);
  const double pattern[3] = {chance(d, 70) ? 1 : some_value(d), chance(d, 70) ? -1 : some_value(d), some_value(d)};
  for (int row = 0; row < t->size; row += columns) {
    for (int column = 0, placed = 0; placed < terms && placed < 3; column++) {
      if (below(d, columns - column) < terms - placed) values[row + column] = pattern[placed++];
    }
  }
}

static void fill(drawing *d, const tensor *t, bool sparse, double *values) {
  static const int densities[] = {10, 30, 60, 100, 100};
  if (chance(d, t->size > 1000 ? 10 : 35)) {
    fill_alike(d, t, values);
    return;
  }
  /* Between these two, a large constant would unroll to more code than compiles quickly. */
  const int density = t->size > 1000 ? (sparse || chance(d, 15) ? 3 : 100) : densities[below(d, sparse ? 3 : 5)];
  for (int i = 0; i < t->size; i++) values[i] = chance(d, density) ? some_value(d) : 0;
}

static void put_values(drawing *d, int number, bool pattern) {
  const tensor *t = &d->tensors[number];
  double *values = calloc((size_t)t->size, sizeof *values);
  if (values == NULL) abort();
  fill(d, t, pattern, values);
  put_shape(d->declarations, pattern ? "const pattern" : "const t", number, t);
  if (!pattern) fprintf(d->c_declarations, "  static const double t%d[] = ", number);
  for (int i = 0; i < t->size; i++) {
    fprintf(d->declarations, "%s%g", i == 0 ? " = {" : ", ", values[i]);
    if (!pattern) fprintf(d->c_declarations, "%s%g", i == 0 ? "{" : ", ", values[i]);
  }
  fputs("};\n", d->declarations);
  if (!pattern) fputs("};\n", d->c_declarations);
  free(values);
}

int new_tensor(drawing *d, storage kind, unsigned allowed, int rank, const int *extent) {
  static const char *const keywords[] = {[BATCHED] = "batched t", "shared t", "pool t", "map t", "list t"};
  if (d->tensor_count == MAX_TENSORS) abort();
  const int number = d->tensor_count++;
  tensor *t = &d->tensors[number];
  *t = (tensor){.storage = kind, .rank = rank, .size = 1, .allowed = allowed, .via = NONE, .depth = d->depth};
  for (int i = 0; i < rank; i++) t->size *= t->extent[i] = extent[i];
  if (kind == CONSTANT) put_values(d, number, false);
  if (kind == LOCAL) fprintf(d->c_declarations, "  static number t%d[%d];\n", number, t->size);
  if (kind < BATCHED) return number;

  const bool sparse = kind <= SHARED && allowed == READ && chance(d, 25);
  if (sparse) put_values(d, number, true);
  put_shape(d->declarations, keywords[kind], number, t);
  if (sparse) fprintf(d->declarations, " like pattern%d", number);
  if (kind == POOL) fputs(chance(d, 50) ? " padded" : number % 2 == 0 ? " interleaved" : "", d->declarations);
  fputs(";\n", d->declarations);
  if (kind == LIST) return number;
  fprintf(d->c_declarations, "  %s *t%d = argument(e, \"t%d\");\n", kind == MAP ? "int32_t" : "number", number, number);
  return number;
}

int new_pool(drawing *d, unsigned allowed, int via, int rank, const int *extent) {
  const int number = new_tensor(d, POOL, allowed, rank, extent);
  d->tensors[number].via = via;
  return number;
}

int new_map(drawing *d, storage kind, int extent) {
  return new_tensor(d, kind, 0, extent > 1 || chance(d, 50), &extent);
}
