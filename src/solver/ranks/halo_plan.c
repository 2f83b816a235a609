#include "solver/ranks/halo_plan.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "lts/schedule.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PHASES = 2 * (LTS_MAX_RATE + 1) };

/* Named as in kernels/halo.tg. */
static const char *const map_names[DIRECTIONS] = {"outgoing", "incoming"};

/* A record that crosses. They are sorted by these fields, in this order. */
typedef struct item {
  int32_t link, phase, cluster;
  int32_t set;    /* The first that has its pool, whose kernels pack it. */
  int32_t record; /* Counted from the first that the link mirrors. */
} item;

typedef struct items {
  item *at;
  int64_t count, capacity;
} items;

static int compare_items(const void *left, const void *right) {
  const item *a = left;
  const item *b = right;
  const int32_t order[] = {a->link - b->link, a->phase - b->phase, a->cluster - b->cluster, a->set - b->set};
  for (int i = 0; i < COUNT_OF(order); i++) {
    if (order[i] != 0) return order[i];
  }
  return a->record - b->record;
}

/* Adds the mirrored records that one cluster's border blocks write by one access. */
static status add_written(const domain *d, const element_set *set, const tg_access *access, int phase, int cluster,
                          items *out, error *err) {
  const tg_kernel *k = set->kernel[KERNEL_UPDATE];
  const array *pool = store_find(&d->store, set, k->arguments[access->pool].name, 0);
  if (access->mode == TG_READ || pool == NULL || pool->mirrored == NULL) return OK;
  if (tg_find_argument(pool->set->kernel[KERNEL_PACK], pool->shape->name) < 0)
    return fail(err, FAILED, "%s writes %s, which no kernel packs", k->name, pool->shape->name);
  const array *map = store_find(&d->store, set, k->arguments[access->map].name, phase);
  const bool is_list = map->shape->storage == TG_LIST;
  const int32_t *entries = is_list ? map->list.entries : map->data;
  const int64_t *block = set->first_block[ZONE_BORDER] + cluster;
  const int64_t lanes = k->program->lanes;
  const int64_t first = is_list ? tg_list_begin(&map->list, block[0]) : block[0];
  const int64_t end = is_list ? tg_list_begin(&map->list, block[1]) : block[1];
  /* A map has one layer for each block. */
  for (int64_t n = first * lanes; n < end * lanes; n++) {
    const int32_t record = entries[(n / lanes * map->shape->size + access->entry) * lanes + n % lanes];
    if (record == TG_NO_RECORD || record >= pool->mirrored[d->border.link_count]) continue;
    int link = 0;
    while (record >= pool->mirrored[link + 1]) link++;
    item *grown = alloc_grow(out->at, &out->capacity, out->count + 1, sizeof *grown);
    if (grown == NULL) return fail_memory(err);
    out->at = grown;
    grown[out->count++] = (item){link, phase, cluster, pool->set->number, record - (int32_t)pool->mirrored[link]};
  }
  return OK;
}

static status find_outgoing(const domain *d, items *out, error *err) {
  FOR_EACH_SET(set, &d->sets) {
    const tg_kernel *k = set->kernel[KERNEL_UPDATE];
    for (const tg_access *access = k->accesses; access < k->accesses + k->access_count; access++) {
      for (int phase = 0; phase < lts_phases(d->clusters.rate); phase++) {
        for (int cluster = 0; cluster < d->clusters.count; cluster++)
          TRY(add_written(d, set, access, phase, cluster, out, err));
      }
    }
  }
  if (out->count > 0) qsort(out->at, (size_t)out->count, sizeof *out->at, compare_items);
  return OK;
}

/* Of a rank that is its own neighbour. */
static status loop_back(const domain *d, const items *outgoing, items *out, error *err) {
  *out = (items){.at = alloc_array(outgoing->count, sizeof *out->at), .count = outgoing->count};
  if (out->at == NULL) return fail_memory(err);
  for (int64_t i = 0; i < out->count; i++) {
    out->at[i] = outgoing->at[i];
    out->at[i].link = d->border.link_count - 1 - out->at[i].link;
  }
  qsort(out->at, (size_t)out->count, sizeof *out->at, compare_items);
  return OK;
}

/* Collective. */
static status find_incoming(const domain *d, const items *outgoing, items *out, error *err) {
  const comm *ranks = d->problem->ranks;
  if (comm_size(ranks) == 1) return loop_back(d, outgoing, out, err);
  const border *b = &d->border;
  comm_received arrived = {0};
  int64_t *counts = alloc_array(comm_size(ranks), sizeof *counts);
  status st = comm_agree(ranks, counts != NULL ? OK : fail_memory(err), err);
  for (int64_t i = 0; i < outgoing->count && st == OK; i++) counts[b->rank[outgoing->at[i].link]]++;
  if (st == OK) st = comm_all_to_all(ranks, outgoing->at, counts, sizeof(item), &arrived, err);
  free(counts);
  if (st != OK) return st;
  *out = (items){.at = arrived.items};
  arrived.items = NULL;
  for (int link = 0; link < b->link_count; link++) {
    for (int64_t i = 0; i < arrived.counts[b->rank[link]]; i++) out->at[out->count++].link = link;
  }
  if (out->count != arrived.count) st = fail(err, FAILED, "the ranks' parts of the mesh do not fit together");
  comm_received_free(&arrived);
  return comm_agree(ranks, st, err);
}

/* What the items of one set's pool need on their way into the maps. */
typedef struct loading {
  const int64_t *mirrored;
  size_t record_bytes;
  array *map[MAX_PHASES];
  int64_t next_element[MAX_PHASES][LTS_MAX_CLUSTERS];
} loading;

/* Every phase has as many items as the first. */
static status start_loading(domain *d, const element_set *set, direction way, const items *all, int64_t *first_block,
                            loading *out, error *err) {
  const tg_program *waves = set->program;
  const tg_kernel *pack = set->kernel[KERNEL_PACK];
  for (const tg_access *a = pack->accesses; a < pack->accesses + pack->access_count; a++) {
    const tg_argument *pool = &pack->arguments[a->pool];
    if (a->mode == TG_READ) out->mirrored = store_find(&d->store, set, pool->name, 0)->mirrored;
    if (a->mode == TG_WRITE) out->record_bytes = tg_bytes(waves, pool, 1);
  }
  int64_t count[LTS_MAX_CLUSTERS] = {0};
  for (int64_t i = 0; i < all->count; i++)
    count[all->at[i].cluster] += all->at[i].phase == 0 && all->at[i].set == set->number;
  for (int k = 0; k < LTS_MAX_CLUSTERS; k++) first_block[k + 1] = first_block[k] + tg_blocks(waves, count[k]);
  status st = OK;
  for (int phase = 0; phase < lts_phases(d->clusters.rate) && st == OK; phase++) {
    for (int k = 0; k < LTS_MAX_CLUSTERS; k++) out->next_element[phase][k] = first_block[k] * waves->lanes;
    st = store_add_elements(&d->store, set, map_names[way], phase, first_block[LTS_MAX_CLUSTERS] * waves->lanes,
                            &out->map[phase], err);
  }
  return st;
}

static size_t least_common_multiple(size_t a, size_t b) {
  size_t multiple = a;
  while (multiple % b != 0) multiple += a;
  return multiple;
}

/* The kernels see the buffer as a pool, so a record lies at a multiple of its size. Each link starts at a multiple of
 * all the sizes, which gives it the same gaps at both ends. */
static status load(domain *d, direction way, const items *all, halo_plan *m, error *err) {
  m->start = alloc_array(d->border.link_count, sizeof *m->start);
  m->bytes = alloc_array(d->border.link_count, sizeof *m->bytes);
  if (m->start == NULL || m->bytes == NULL) return fail_memory(err);
  loading pools[MAX_SETS] = {{0}};
  size_t common = 1;
  FOR_EACH_SET(set, &d->sets) {
    TRY(start_loading(d, set, way, all, m->first_block[set->number], &pools[set->number], err));
    common = least_common_multiple(common, pools[set->number].record_bytes);
  }
  size_t at = 0;
  for (int64_t i = 0; i < all->count; i++) {
    const item *it = &all->at[i];
    loading *pool = &pools[it->set];
    const bool new_link = i == 0 || it->link != it[-1].link;
    if (new_link) m->start[it->link] = round_up(at, common);
    if (new_link || it->phase != it[-1].phase) at = m->start[it->link]; /* The phases take turns in one buffer. */
    at = round_up(at, pool->record_bytes);
    if (at / pool->record_bytes > INT32_MAX)
      return fail(err, BAD_INPUT, "a rank shares too many faces; use more ranks");
    const int32_t route[2] = {(int32_t)pool->mirrored[it->link] + it->record, (int32_t)(at / pool->record_bytes)};
    const array *map = pool->map[it->phase];
    tg_pack_map(map->set->program, map->shape, map->data, pool->next_element[it->phase][it->cluster]++, 1, route);
    at += pool->record_bytes;
    m->buffer_bytes = at;
    for (int k = it->cluster; k < d->clusters.count; k++) m->bytes[it->link][k] = at - m->start[it->link];
  }
  return OK;
}

status halo_plans_create(domain *d, halo_plan out[DIRECTIONS], error *err) {
  const comm *ranks = d->problem->ranks;
  memset(out, 0, DIRECTIONS * sizeof *out);
  items all[DIRECTIONS] = {{0}};
  status st = comm_agree(ranks, find_outgoing(d, &all[OUTGOING], err), err);
  if (st == OK) st = find_incoming(d, &all[OUTGOING], &all[INCOMING], err);
  for (direction way = 0; way < DIRECTIONS; way++) {
    if (st == OK) st = load(d, way, &all[way], &out[way], err);
    free(all[way].at);
  }
  return comm_agree(ranks, st, err);
}

void halo_plan_free(halo_plan *m) {
  free(m->start);
  free(m->bytes);
  *m = (halo_plan){0};
}
