#include "passes/loops.h"

#include "passes/pattern.h"

#include <string.h>

enum { MAX_TABLE_TERMS = 8 };

/* Lists the nonzeros along the summed indices. Returns their number, or -1 if there are too many. */
static int row_values(const op *o, const view *constant, point p, double values[MAX_TABLE_TERMS]) {
  const index_set summed = op_summed(o);
  int count = 0;
  do {
    const double value = constant->tensor->values[view_address(constant, &p)];
    if (value != 0 && count == MAX_TABLE_TERMS) return -1;
    if (value != 0) values[count++] = value;
  } while (point_next(o->space, summed, &p));
  return count;
}

static bool rows_are_alike(const op *o, const view *constant, int index) {
  const index_set others = view_indices(constant) & view_indices(&o->out) & ~index_bit(index);
  point p = {{0}};
  do {
    double first[MAX_TABLE_TERMS], row[MAX_TABLE_TERMS];
    const int count = row_values(o, constant, p, first);
    if (count < 0) return false;
    while (point_next(o->space, index_bit(index), &p)) {
      if (row_values(o, constant, p, row) != count || memcmp(first, row, (size_t)count * sizeof *row) != 0)
        return false;
    }
  } while (point_next(o->space, others, &p));
  return true;
}

/* The indices along which a sparse argument's pattern changes. A loop over one would multiply its zeros. */
static index_set varying_indices(const op *o, const view *v) {
  if (v->tensor->nonzero == NULL || v->tensor->storage == STORAGE_TEMPORARY) return 0;
  index_set varying = 0;
  point p = {{0}};
  do {
    for (index_set rest = view_indices(v); rest != 0; rest &= rest - 1) {
      point first = p;
      first.at[__builtin_ctz(rest)] = 0;
      if (view_nonzero(v, &first) != view_nonzero(v, &p)) varying |= index_bit(__builtin_ctz(rest));
    }
  } while (point_next(o->space, view_indices(v), &p));
  return varying;
}

op_facts loop_facts(context *c, const op *o) {
  if (!op_computes(o)) return (op_facts){0};
  op_facts facts = {.instructions = (double)index_volume(o->space, op_indices(o))};
  if (o->kind == OP_PRODUCT && o->inputs > 0) {
    const pattern second = o->inputs == 2 ? pattern_of(c, o, &o->in[1]) : pattern_dense;
    facts.instructions = pattern_pairs(c, o, pattern_of(c, o, &o->in[0]), second, op_indices(o));
  }
  index_set in_constants = 0;
  for (int i = 0; i < o->inputs; i++) in_constants |= view_is_constant(&o->in[i]) ? view_indices(&o->in[i]) : 0;
  index_set sparse = 0;
  for (int i = 0; i < o->inputs; i++) sparse |= view_is_constant(&o->in[i]) ? 0 : varying_indices(o, &o->in[i]);
  int indices[MAX_INDICES];
  for (int i = index_list(view_indices(&o->out) & ~sparse, indices) - 1; i >= 0; i--) {
    if (o->space->extent[indices[i]] == 1) continue;
    if (!index_in(in_constants, indices[i])) {
      facts.plain |= index_bit(indices[i]);
    } else if (o->kind == OP_PRODUCT && o->inputs == 2 && rows_are_alike(o, &o->in[op_constant_input(o)], indices[i])) {
      facts.tabled |= index_bit(indices[i]);
    }
  }
  return facts;
}

bool reads_through_table(const op *o, int index) {
  const int constant = op_constant_input(o);
  return constant >= 0 && index_in(view_indices(&o->in[constant]), index);
}

void run_begin(run *r, const op *ops, const op_facts *facts) {
  r->ops = ops;
  r->facts = facts;
  r->length = 1;
  r->loop_count = 0;
  int indices[MAX_INDICES];
  const int count = index_list(facts->plain | facts->tabled, indices);
  for (int i = 0; i < count; i++) {
    const shared_loop loop = {
        ops->space->extent[indices[i]], index_in(facts->tabled, indices[i]), {(int8_t)indices[i]}};
    int at = r->loop_count++;
    for (; at > 0 && r->loops[at - 1].extent <= loop.extent; at--) r->loops[at] = r->loops[at - 1];
    r->loops[at] = loop;
  }
}

static bool same_iteration(const view *a, int in_a, const view *b, int in_b) {
  bool moves = false;
  for (int d = 0; d < a->tensor->rank; d++) {
    if ((a->index[d] == in_a) != (b->index[d] == in_b)) return false;
    if (a->index[d] == in_a && a->start[d] != b->start[d]) return false;
    moves |= a->index[d] == in_a;
  }
  return moves;
}

/* Below 0 if the index cannot be this loop; otherwise higher for a better match. */
static int match(const run *r, const shared_loop *loop, int index) {
  const op *o = &r->ops[r->length];
  int score = strcmp(o->space->name[index], r->ops->space->name[loop->index[0]]) == 0;
  for (int e = 0; e < r->length; e++) {
    const op *earlier = &r->ops[e];
    for (int i = 0; i <= o->inputs; i++) {
      for (int j = 0; j <= earlier->inputs; j++) {
        const view *a = op_view(o, i);
        const view *b = op_view(earlier, j);
        if (view_is_constant(a) || !views_overlap(a, o->space, b, earlier->space)) continue;
        const bool tabled =
            (i > 0 && reads_through_table(o, index)) || (j > 0 && reads_through_table(earlier, loop->index[e]));
        const bool together = !tabled && same_iteration(a, index, b, loop->index[e]);
        if (!together && (i == 0 || j == 0)) return -1;
        score += 2 * together;
      }
    }
  }
  return score;
}

void run_extend(run *r) {
  const op_facts *facts = &r->facts[r->length];
  index_set unused = facts->plain | facts->tabled;
  int kept = 0;
  for (int l = 0; l < r->loop_count; l++) {
    shared_loop *loop = &r->loops[l];
    int indices[MAX_INDICES], best = NO_INDEX, best_score = -1;
    const int count = index_list(unused, indices);
    for (int i = 0; i < count; i++) {
      const int score = r->ops[r->length].space->extent[indices[i]] == loop->extent ? match(r, loop, indices[i]) : -1;
      if (score > best_score) {
        best = indices[i];
        best_score = score;
      }
    }
    if (best == NO_INDEX) continue;
    unused &= ~index_bit(best);
    loop->index[r->length] = (int8_t)best;
    loop->tabled |= index_in(facts->tabled, best);
    r->loops[kept++] = *loop;
  }
  r->loop_count = kept;
  r->length++;
}
