#include "solver/domain/terms.h"

#include "base/alloc.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

active_term *terms_next(const domain *d, const active_term *before) {
  for (const active_term *t = before != NULL ? before + 1 : d->terms; t < d->terms + MAX_TERMS; t++) {
    if (t->term != NULL) return (active_term *)t;
  }
  return NULL;
}

active_term *terms_find(const domain *d, const term *wanted) {
  FOR_EACH_TERM(t, d) {
    if (t->term == wanted) return t;
  }
  return NULL;
}

bool term_is_in(const active_term *t, local_index cell) {
  return layout_has_term(&t->domain->layout, cell, (int)(t - t->domain->terms));
}

bool term_is_in_block(const active_term *t, const element_set *set, int64_t block) {
  const local_index *cells = set->cell + block * set->program->lanes;
  for (int lane = 0; lane < set->program->lanes; lane++) {
    if (cells[lane] != IDLE_LANE && term_is_in(t, cells[lane])) return true;
  }
  return false;
}

int64_t term_period_within(const active_term *t, double seconds) {
  const lts_clusters *c = &t->domain->clusters;
  int k = c->count - 1;
  while (k > 0 && (double)c->period[k] * c->dt > seconds) k--;
  return c->period[k];
}

void term_count_positive(const void *data, const problem *p, int32_t *entries) {
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) entries[cell] = ((const double *)data)[cell] > 0;
}

status term_add_element_entry(active_term *t, const element_set *set, int64_t element, const int32_t *entry,
                              error *err) {
  const tg_argument *list = set_argument(set, t->term->list);
  if (list == NULL) return fail(err, FAILED, "the kernels of %s lack the list %s", set->equation->name, t->term->list);
  return list_draft_add(&t->drafts[set->number], element, entry, list->size, err);
}

status term_add_entry(active_term *t, local_index cell, const int32_t *entry, error *err) {
  return term_add_element_entry(t, domain_set(t->domain, cell), t->domain->layout.element[cell], entry, err);
}

/* Lists the pools that any set's update reaches through a term's list in exactly this mode, or in any if it is 0. They
 * come in the order of its arguments. */
static int list_pools(const active_term *t, tg_mode mode, const char *names[MAX_LIST_ACCESSES]) {
  int count = 0;
  FOR_EACH_SET(set, &t->domain->sets) {
    const tg_kernel *k = set->kernel[KERNEL_UPDATE];
    tg_access accesses[MAX_LIST_ACCESSES];
    const int access_count = set_list_accesses(set, t->term->list, accesses);
    for (int position = 0; position < k->argument_count; position++) {
      const tg_argument *pool = &k->arguments[position];
      bool is_wanted = false;
      for (int i = 0; i < access_count; i++) is_wanted |= accesses[i].pool == position;
      for (int i = 0; i < count; i++) is_wanted &= strcmp(names[i], pool->name) != 0;
      if (is_wanted && (mode == 0 || pool->mode == mode) && count < MAX_LIST_ACCESSES) names[count++] = pool->name;
    }
  }
  return count;
}

/* For a term without a plan. Its records are in the order of the cells, so they are also those of a part of the state.
 */
static status plan_records(active_term *t, error *err) {
  const local_index cells = t->domain->problem->mesh->cell_count;
  t->record_of = alloc_array(cells, sizeof *t->record_of);
  t->cell_of = alloc_array(cells, sizeof *t->cell_of);
  if (t->record_of == NULL || t->cell_of == NULL) return fail_memory(err);
  for (local_index cell = 0; cell < cells; cell++) {
    if (!term_is_in(t, cell)) continue;
    t->cell_of[t->records] = cell;
    t->record_of[cell] = t->records++;
    TRY(term_add_entry(t, cell, &t->record_of[cell], err));
  }
  const char *pools[MAX_LIST_ACCESSES];
  const int count = list_pools(t, 0, pools);
  FOR_EACH_SET(set, &t->domain->sets) {
    for (int i = 0; i < count; i++) {
      if (set_argument(set, pools[i]) != NULL)
        TRY(store_need_records(&t->domain->store, set, pools[i], t->records, NULL, err));
    }
  }
  return OK;
}

static status add_records_of_set(active_term *t, const element_set *set, const int32_t *entries,
                                 const char *const *pools, error *err) {
  store *s = &t->domain->store;
  const int lanes = set->program->lanes;
  while (*pools != NULL && set_argument(set, *pools) == NULL) pools++;
  if (*pools == NULL) return OK;
  const array *earlier = store_find(s, set, pools[0], 0);
  const int64_t first = earlier != NULL ? earlier->count : 0;
  int64_t next = first;
  for (const local_index *cells = set->cell; cells < set->cell + set->elements; cells += lanes) {
    int64_t most = 0;
    for (int lane = 0; lane < lanes; lane++) {
      if (cells[lane] == IDLE_LANE) continue;
      t->record_of[cells[lane]] = (int32_t)min_int64(next + lane, INT32_MAX); /* The store refuses so many. */
      most = max_int64(most, entries[cells[lane]]);
    }
    next += most * lanes;
  }
  for (; *pools != NULL && next > first; pools++) {
    if (set_argument(set, *pools) != NULL) TRY(store_add_records_of(s, set, *pools, next - first, NULL, err));
  }
  return OK;
}

status term_add_block_records(active_term *t, const char *const *pools, error *err) {
  const domain *d = t->domain;
  int32_t *entries = alloc_array(d->problem->mesh->cell_count, sizeof *entries);
  t->record_of = alloc_array(d->problem->mesh->cell_count, sizeof *t->record_of);
  status st = entries != NULL && t->record_of != NULL ? OK : fail_memory(err);
  if (st == OK) layout_count_entries(d->problem, (int)(t - d->terms), entries);
  FOR_EACH_SET(set, &d->sets) {
    if (st == OK) st = add_records_of_set(t, set, entries, pools, err);
  }
  free(entries);
  return st;
}

status term_fetch_state(const active_term *t, error *err) {
  status st = OK;
  for (int i = 0; i < t->state_count && st == OK; i++) st = store_fetch(&t->domain->store, t->state[i], err);
  return comm_agree(t->domain->problem->ranks, st, err);
}

void term_put(const active_term *t, const char *pool, local_index cell, const double *values) {
  array_put(store_find(&t->domain->store, domain_set(t->domain, cell), pool, 0), t->record_of[cell], values);
}

static void fill(const active_term *t) {
  if (t->term->fill == NULL) return;
#pragma omp parallel for schedule(static)
  for (local_index cell = 0; cell < t->domain->problem->mesh->cell_count; cell++) {
    if (term_is_in(t, cell)) t->term->fill(t, cell);
  }
}

/* The arrays of those pools. A pool whose shape depends on the order has one for each. */
static int list_arrays(const active_term *t, tg_mode mode, const array *out[MAX_TERM_ARRAYS]) {
  const char *names[MAX_LIST_ACCESSES];
  const int name_count = list_pools(t, mode, names);
  int count = 0;
  for (int i = 0; i < name_count; i++) {
    for (const array *a = t->domain->store.first; a != NULL; a = a->next) {
      if (a->shape->storage == TG_POOL && strcmp(a->shape->name, names[i]) == 0) out[count++] = a;
    }
  }
  return count;
}

static status plan(active_term *t, error *err) {
  domain *d = t->domain;
  TRY(t->term->plan != NULL ? t->term->plan(t, err) : plan_records(t, err));
  t->state_count = list_arrays(t, TG_READWRITE, t->state);
  FOR_EACH_SET(set, &d->sets) {
    if (set_argument(set, t->term->list) != NULL)
      TRY(store_add_list(&d->store, set, t->term->list, EVERY_PHASE, &t->drafts[set->number], err));
  }
  return OK;
}

static status create(active_term *t, error *err) {
  list_draft drafts[MAX_SETS] = {{0}};
  t->drafts = drafts;
  const status st = plan(t, err);
  t->drafts = NULL;
  for (int n = 0; n < MAX_SETS; n++) list_draft_free(&drafts[n]);
  if (st == OK) fill(t);
  return st;
}

status terms_create(domain *d, error *err) {
  const problem *p = d->problem;
  for (int n = 0; n < MAX_TERMS; n++) {
    if (p->term_data[n] == NULL) continue;
    void *work = alloc_array(1, p->physics->terms[n]->work_bytes + 1);
    if (work == NULL) return fail_memory(err);
    d->terms[n] =
        (active_term){.term = p->physics->terms[n], .data = p->term_data[n], .domain = d, .work = work, .period = 1};
  }
  FOR_EACH_TERM(t, d) TRY(create(t, err));
  return OK;
}

void terms_free(domain *d) {
  FOR_EACH_TERM(t, d) {
    if (t->term->release != NULL) t->term->release(t);
    free(t->work);
    free(t->record_of);
    free(t->cell_of);
  }
}

static status send_coefficients(const active_term *t, error *err) {
  const array *pools[MAX_TERM_ARRAYS];
  const int count = list_arrays(t, TG_READ, pools);
  for (int i = 0; i < count; i++) TRY(store_send(&t->domain->store, pools[i], err));
  return OK;
}

status terms_set_split_share(domain *d, double share, error *err) {
  if (share == d->split_share) return OK;
  FOR_EACH_TERM(t, d) {
    if (!t->term->is_split) continue;
    d->split_share = share; /* Without such a term it stays 1. */
    fill(t);
    TRY(send_coefficients(t, err));
  }
  return OK;
}

void terms_read_cell(const domain *d, local_index cell, double share, double *q) {
  domain_read_cell(d, cell, q);
  FOR_EACH_TERM(t, d) {
    const bool acts = term_is_in(t, cell) && (share > 0 || !t->term->is_split);
    if (acts && t->term->complete_reading != NULL) t->term->complete_reading(t, cell, share, q);
  }
}

static void get_pools(const active_term *t, int64_t record, double *numbers) {
  for (int i = 0; i < t->state_count; i++) {
    array_get(t->state[i], record, numbers);
    numbers += t->state[i]->shape->size;
  }
}

static void put_pools(active_term *t, int64_t record, const double *numbers) {
  for (int i = 0; i < t->state_count; i++) {
    array_put(t->state[i], record, numbers);
    numbers += t->state[i]->shape->size;
  }
}

/* Its record n is record n of each pool that the kernels read and write through the list. */
static state_part part_of_pools(const active_term *t) {
  state_part part = {t->term->name, t->records, .key = term_cell_key, .get = get_pools, .put = put_pools};
  for (int i = 0; i < t->state_count; i++) part.size += t->state[i]->shape->size;
  return part;
}

global_id term_cell_key(const active_term *t, int64_t record) {
  return mesh_cell_id(t->domain->problem->mesh, t->cell_of[record]);
}

int term_state_parts(active_term *t, state_part out[MAX_TERM_PARTS]) {
  int count = 0;
  if (t->term->state_parts != NULL) {
    count = t->term->state_parts(t, out);
  } else if (t->term->plan == NULL && t->state_count > 0) {
    out[count++] = part_of_pools(t);
  }
  for (int i = 0; i < count; i++) out[i].owner = t;
  return count;
}
