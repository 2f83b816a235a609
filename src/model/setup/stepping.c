#include "setup/stepping.h"

#include "base/alloc.h"
#include "setup/air.h"
#include "setup/orders.h"
#include "setup/reuse.h"
#include "setup/starts.h"
#include "setup/steps.h"

#include <stdlib.h>

/* How much a reused order may fall short of what the run would choose. */
static const double REUSE_SLACK = 1.25;

/* A checkpoint's steps come in runs of their own. Free *out after a failure too. */
static status fetch_kept_steps(const model_checkpoint *from, const comm *ranks, const mesh_slice *s, cell_steps **out,
                               error *err) {
  const local_index count = s->mesh.cell_count;
  global_id *starts = NULL;
  global_id *ids = alloc_array(count, sizeof *ids);
  *out = alloc_array(count, sizeof **out);
  status st = comm_agree(ranks, ids != NULL && *out != NULL ? OK : fail_memory(err), err);
  if (st != OK || ids == NULL) goto done;
  for (local_index cell = 0; cell < count; cell++) ids[cell] = s->starts[comm_rank(ranks)] + cell;
  st = runs_measure(ranks, from->cell_count, &starts, err);
  if (st != OK) goto done;
  if (starts[comm_size(ranks)] == s->starts[comm_size(ranks)]) {
    st = runs_fetch(ranks, starts, from->of_cell, sizeof **out, ids, count, *out, err);
  } else {
    st = fail_at(err, BAD_INPUT, from->path, 0, "its clusters are of another mesh; give the input of its run");
  }
done:
  free(starts);
  free(ids);
  return st;
}

/* A refusal is about the steps if the config reuses or fixes them, and otherwise about the number of steps. */
static status place_refusal(const node *config, const problem *p, status st, error *err) {
  if (st != BAD_INPUT) return st;
  const node *keys = node_find(config, "time_stepping");
  const node *dt = node_find(keys, node_find(keys, "reuse") != NULL ? "reuse" : "dt");
  return refuse(err, p->stepping.dt > 0 ? dt : node_find(config, "end_time"), "%s", err->message);
}

/* Collective. Whether the orders of a reused run will do for this one. They are cut off at its highest. */
static status judge_reused_orders(const node *config, const mesh_slice *s, const lts_cells *cells, model *m,
                                  cell_steps *kept, bool *suit, error *err) {
  const problem *p = &m->problem;
  const unsigned allowed = model_allowed_orders(config, m) | 1U << p->order;
  TRY(model_choose_orders(config, m, s, cells, REUSE_SLACK, m->orders, err));
  *suit = true;
  for (local_index cell = 0; cell < cells->count; cell++) {
    if (kept[cell].order > p->order) kept[cell].order = (uint8_t)p->order;
    *suit &= kept[cell].order >= m->orders[cell] && (allowed >> kept[cell].order & 1) != 0;
  }
  *suit = comm_reduce_integer(p->ranks, COMM_MIN, *suit) != 0;
  return OK;
}

/* Gives the steps of the run that is continued or reused, or NULL. Free them after a failure too. */
static status find_kept_steps(const node *config, const model_checkpoint *from, const mesh_slice *s,
                              const lts_cells *cells, model *m, cell_steps **kept, error *err) {
  const node *reuse = node_find(node_find(config, "time_stepping"), "reuse");
  if (from != NULL && from->of_cell != NULL) return fetch_kept_steps(from, m->problem.ranks, s, kept, err);
  if (reuse == NULL) return OK;
  lts_request request;
  bool suit = false;
  TRY(model_read_reused(s, m, &request, kept, err));
  TRY(judge_reused_orders(config, s, cells, m, *kept, &suit, err));
  if (suit) {
    m->problem.stepping = request;
    return OK;
  }
  free(*kept);
  *kept = NULL;
  model_read_step_bounds(config, m);
  warn_with(&m->warnings, node_error, reuse,
            "that run's cells have orders too low for these sources and materials, so the steps are chosen anew; "
            "repeat it with more time_stepping.source_headroom, or for steps that suit any run with lowest_order equal "
            "to order");
  return OK;
}

static status find_orders(const node *config, const mesh_slice *s, const lts_cells *cells, const cell_steps *kept,
                          model *m, error *err) {
  problem *p = &m->problem;
  if (kept == NULL) TRY(model_choose_orders(config, m, s, cells, 1, m->orders, err));
  int64_t is_used[MAX_ORDER + 1] = {0};
  for (local_index cell = 0; cell < cells->count; cell++) {
    if (kept != NULL) m->orders[cell] = kept[cell].order;
    is_used[m->orders[cell]] = true;
  }
  comm_reduce_integers(p->ranks, COMM_MAX, is_used, MAX_ORDER + 1);
  p->orders = m->orders;
  p->lower_orders = 0;
  for (int order = MIN_ORDER; order < p->order; order++) p->lower_orders |= (unsigned)is_used[order] << order;
  return OK;
}

static status find_clusters(const node *config, const lts_cells *cells, const cell_steps *kept, float *cost, model *m,
                            error *err) {
  const problem *p = &m->problem;
  const local_index count = cells->count;
  double *limit = alloc_array(count, sizeof *limit);
  uint8_t *given = alloc_array(kept != NULL ? count : 0, sizeof *given);
  status st = comm_agree(p->ranks, limit != NULL && given != NULL ? OK : fail_memory(err), err);
  if (st != OK) goto done;
#pragma omp parallel for schedule(dynamic, 1024)
  for (local_index cell = 0; cell < count; cell++) {
    limit[cell] = kept != NULL ? model_step_allowed(m, cell) : model_step_wanted(m, cell);
    cost[cell] = model_update_cost(m, cell);
    if (kept != NULL) given[cell] = kept[cell].cluster;
  }
  lts_cells limited = *cells;
  limited.limit = limit;
  lts_request request = p->stepping;
  request.of_cell = kept != NULL ? given : NULL;
  st = place_refusal(config, p, lts_cluster(&limited, &request, &m->clusters, err), err);
done:
  free(limit);
  free(given);
  return st;
}

/* Free *kept after a failure too. */
static status choose(const node *config, const model_checkpoint *from, const mesh_slice *s, const lts_cells *cells,
                     float *cost, model *m, cell_steps **kept, error *err) {
  const bool continues = from != NULL && from->of_cell != NULL;
  m->orders = alloc_array(cells->count + cells->others.count, sizeof *m->orders);
  TRY(comm_agree(m->problem.ranks, m->orders != NULL ? OK : fail_memory(err), err));
  model_find_air(m);
  TRY(find_kept_steps(config, from, s, cells, m, kept, err));
  TRY(find_orders(config, s, cells, *kept, m, err));
  if (*kept != NULL && !continues) TRY(model_check_reused(config, s, m, *kept, err));
  TRY(find_clusters(config, cells, *kept, cost, m, err));
  return model_choose_starts(config, s, cells, *kept, continues, m, err);
}

status model_choose_stepping(const node *config, const model_checkpoint *from, const mesh_slice *s,
                             const lts_cells *cells, float *cost, model *m, error *err) {
  cell_steps *kept = NULL;
  const status st = choose(config, from, s, cells, cost, m, &kept, err);
  free(kept);
  return st;
}
