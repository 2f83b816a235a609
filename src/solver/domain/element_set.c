#include "solver/domain/element_set.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const role_names[KERNEL_ROLES] = {
    "update", "correct", "predict", "measure",     "sample_points", "largest",      "digits",
    "pack",   "unpack",  "record",  "record_last", "reverse",       "reverse_pack", "reverse_unpack"};

static status refuse_missing(const element_set *set, kernel_role role, const char *kernel, error *err) {
  const tg_program *program = set->program;
  if (role < FORWARD_ROLES) return fail(err, FAILED, "%s lacks the kernel %s", program->name, kernel);
  if (program->real_bytes != sizeof(double)) return fail(err, BAD_INPUT, "an adjoint run needs precision double");
  return fail(err, BAD_INPUT, "this build has no adjoint kernels of order %d; add it to SEISSOLC_ADJOINT_ORDERS",
              set->order);
}

static bool has_array(const element_set *set, const char *name) {
  for (int i = 0; i < set->array_count; i++) {
    if (strcmp(set->arrays[i]->name, name) == 0) return true;
  }
  return false;
}

void set_add_arrays(element_set *set, const tg_kernel *k) {
  for (const tg_argument *a = k->arguments; a < k->arguments + k->argument_count; a++) {
    if (a->storage != TG_BATCHED || a->is_tape || has_array(set, a->name)) continue;
    assert(set->array_count < MAX_SET_ARRAYS);
    set->arrays[set->array_count++] = a;
  }
}

static status find_kernel(element_set *set, kernel_role role, error *err) {
  char name[64];
  snprintf(name, sizeof name, "%s_%s", role_reduces(role) ? "roots" : set->equation->name, role_names[role]);
  set->kernel[role] = tg_find_kernel(set->program, name);
  if (set->kernel[role] == NULL) return refuse_missing(set, role, name, err);
  if (!role_reduces(role)) set_add_arrays(set, set->kernel[role]);
  return OK;
}

static status add_order(const physics *known, const backend *b, int order, element_sets *out, error *err) {
  for (const equation *const *e = known->equations; *e != NULL; e++) {
    element_set *set = &out->set[out->count];
    *set =
        (element_set){.number = out->count++, .equation = *e, .order = order, .program = b->waves, .points = b->points};
    for (kernel_role role = 0; (int)role < out->roles; role++) TRY(find_kernel(set, role, err));
  }
  return OK;
}

status sets_find_kernels(const problem *p, const backend *b, bool adjoint, element_sets *out, error *err) {
  *out = (element_sets){.roles = adjoint ? KERNEL_ROLES : FORWARD_ROLES};
  TRY(add_order(p->physics, b, p->order, out, err));
  for (int order = p->order - 1; order >= MIN_ORDER; order--) {
    if (!problem_has_order(p, order)) continue;
    backend lower;
    TRY(backend_at_order(b, order, &lower, err));
    TRY(add_order(p->physics, &lower, order, out, err));
  }
  return OK;
}

const element_set *sets_find(const element_sets *sets, const equation *e, int order) {
  const element_set *set = sets->set;
  while (set->equation != e || set->order != order) set++;
  assert(set < sets->set + sets->count);
  return set;
}

const element_set *sets_of_cell(const element_sets *sets, const problem *p, local_index cell) {
  return sets_find(sets, p->physics->equations[problem_equation_of(p, cell)], problem_order_of(p, cell));
}

void sets_free(element_sets *sets) {
  for (int n = 0; n < sets->count; n++) {
    free(sets->set[n].cell);
    free(sets->set[n].block_start);
  }
}

int64_t set_waiting_blocks(const element_set *set, int64_t first, int64_t end, int64_t tick) {
  if (set->block_start == NULL || first == end || set->block_start[end - 1] <= tick) return 0;
  for (int64_t last = end - 1; first < last;) {
    const int64_t middle = (first + last) / 2;
    if (set->block_start[middle] <= tick) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return end - first;
}

static bool will_run(const element_set *set, kernel_role role) {
  return set->kernel[role] != NULL && (set->elements > 0 || role_moves_messages(role));
}

status sets_prepare(const element_sets *sets, const backend *b, error *err) {
  FOR_EACH_SET(set, sets) {
    for (kernel_role role = 0; role < KERNEL_ROLES; role++) {
      if (will_run(set, role)) TRY(backend_prepare(b, set->kernel[role], err));
    }
  }
  return OK;
}

status sets_verify(const element_sets *sets, error *err) {
  FOR_EACH_SET(set, sets) {
    for (kernel_role role = 0; role < KERNEL_ROLES; role++) {
      if (will_run(set, role)) TRY(backend_verify(set->kernel[role], set->order, err));
    }
  }
  return OK;
}

static const tg_argument *search(const element_set *set, int (*find)(const tg_kernel *, const char *),
                                 const char *name) {
  for (kernel_role role = 0; role < KERNEL_ROLES; role++) {
    const int found = set->kernel[role] != NULL ? find(set->kernel[role], name) : -1;
    if (found >= 0) return &set->kernel[role]->arguments[found];
  }
  return NULL;
}

const tg_argument *set_argument(const element_set *set, const char *name) {
  return search(set, tg_find_argument, name);
}

const tg_argument *set_adjoint_argument(const element_set *set, const char *name) {
  return search(set, tg_find_adjoint, name);
}

const element_set *sets_first_with(const element_sets *sets, const char *argument) {
  FOR_EACH_SET(set, sets) {
    if (set_argument(set, argument) != NULL) return set;
  }
  return NULL;
}

bool sets_write(const element_sets *sets, const char *argument) {
  FOR_EACH_SET(set, sets) {
    const tg_argument *a = set_argument(set, argument);
    if (a != NULL && a->mode != TG_READ) return true;
  }
  return false;
}

int set_list_accesses(const element_set *set, const char *list, tg_access out[MAX_LIST_ACCESSES]) {
  const tg_kernel *k = set->kernel[KERNEL_UPDATE];
  const int position = tg_find_argument(k, list);
  int count = 0;
  for (const tg_access *a = k->accesses; a < k->accesses + k->access_count; a++) {
    if (a->map != position) continue;
    assert(count < MAX_LIST_ACCESSES);
    out[count++] = *a;
  }
  return count;
}
