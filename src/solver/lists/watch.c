#include "solver/lists/watch.h"

#include "solver/peaks.h"

/* The rows of a record: those of `peaks`, and then those of `drift`. A peak is kept as its square. */
enum { ROWS = 13 };
static const int row_of[PEAKS] = {
    [PEAK_VELOCITY] = 0, [PEAK_HORIZONTAL_VELOCITY] = 1, [PEAK_VERTICAL_VELOCITY] = 2, [PEAK_ACCELERATION] = 3,
    [PEAK_PRESSURE] = 4, [PEAK_DISPLACEMENT] = 12};

status watch_create(domain *d, watch *out, error *err) {
  const problem *p = d->problem;
  array *picks = NULL;
  status st = store_add_pool(&d->store, "peaks", p->watched_count, &out->peaks, err);
  if (st == OK) st = store_add_pool(&d->store, "drift", p->watched_count, &out->drift, err);
  if (st == OK) st = store_add_pool(&d->store, "picks", CELL_FACES, &picks, err);
  for (int face = 0; face < CELL_FACES && st == OK; face++)
    store_put(&d->store, picks, face, (double[]){face == 0, face == 1, face == 2, face == 3});
  list_draft drafts[CELL_KINDS] = {{0}};
  for (int64_t i = 0; i < p->watched_count && st == OK; i++) {
    const local_index cell = p->watched[i] / CELL_FACES;
    st = domain_draft_entry(d, drafts, cell, (int32_t[]){(int32_t)i, p->watched[i] % CELL_FACES}, 2, err);
  }
  return domain_add_lists(d, "watched", drafts, st, err);
}

status watch_fetch(const watch *w, const domain *d, error *err) {
  if (d->problem->watched_count == 0) return OK;
  const status st = store_fetch_all(&d->store, w->peaks, err);
  return st == OK ? store_fetch_all(&d->store, w->drift, err) : st;
}

status watch_send(const watch *w, const domain *d, error *err) {
  if (d->problem->watched_count == 0) return OK;
  const status st = store_send(&d->store, w->peaks, err);
  return st == OK ? store_send(&d->store, w->drift, err) : st;
}

int watch_record_size(const watch *w) { return w->peaks->shape->size + w->drift->shape->size; }

void watch_read(const watch *w, const domain *d, int64_t side, double *record) {
  store_get(&d->store, w->peaks, side, record);
  store_get(&d->store, w->drift, side, record + w->peaks->shape->size);
}

void watch_write(const watch *w, const domain *d, int64_t side, const double *record) {
  store_put(&d->store, w->peaks, side, record);
  store_put(&d->store, w->drift, side, record + w->peaks->shape->size);
}

void watch_peaks(const watch *w, const domain *d, int64_t side, double *peaks) {
  const int points = watch_record_size(w) / ROWS;
  double record[ROWS * MAX_PEAK_POINTS];
  watch_read(w, d, side, record);
  const double per_second = 1 / domain_step(d, d->problem->watched[side] / CELL_FACES);
  for (int point = 0; point < points; point++) {
    for (int peak = 0; peak < PEAKS; peak++)
      *peaks++ = sqrt(record[row_of[peak] * points + point]) * (peak == PEAK_ACCELERATION ? per_second : 1);
  }
}
