#include "ir/stage.h"

int64_t stage_iterations(const stage *s) {
  int64_t iterations = 1;
  for (int l = 0; l < s->loops; l++) iterations *= s->extent[l];
  return iterations;
}

int stage_address(const stage *s, location at, int64_t iteration) {
  const stream *p = &s->streams.at[at.stream];
  int address = p->base + at.offset + (at.column == NO_COLUMN ? 0 : s->columns.at[at.column][iteration % s->extent[0]]);
  for (int l = 0; l < s->loops; iteration /= s->extent[l++]) address += (int)(iteration % s->extent[l]) * p->step[l];
  return address;
}

int64_t stage_work_items(const stage *s) {
  if (s->kind == STAGE_FUSED) return stage_iterations(s);
  if (s->kind != STAGE_OTHER) return index_volume(s->ops->space, view_indices(&s->ops->out));
  return s->ops->pool == NULL ? 0 : (s->ops->pool->size + RECORD_GROUP - 1) / RECORD_GROUP * RECORD_GROUP;
}

static int64_t dense_flops(const op *o) {
  const int64_t points = index_volume(o->space, op_indices(o));
  const int64_t results = index_volume(o->space, view_indices(&o->out));
  if (o->kind == OP_FUNCTION) return points;
  const int64_t additions = points - (o->accumulate ? 0 : results);
  if (o->kind == OP_REDUCE) return additions;
  const int factors = o->inputs + (o->scale != 1 && o->scale != -1);
  return additions + (factors > 1 ? (factors - 1) * points : 0);
}

/* The arithmetic of one element, where a multiply-add counts as `multiply_add`. */
static int64_t arithmetic(const stage *s, int multiply_add) {
  if (s->kind == STAGE_OTHER) return s->ops->kind == OP_SCATTER && s->ops->accumulate ? s->ops->pool->size : 0;
  if (s->kind == STAGE_DENSE) return dense_flops(s->ops);
  if (s->kind == STAGE_GEMM) return multiply_add * s->multiply_adds;
  int64_t total = 0;
  for (int i = 0; i < s->steps.count; i++) {
    total += s->steps.at[i].kind == STEP_MULTIPLY_ADD ? multiply_add : step_computes(&s->steps.at[i]);
  }
  return total * stage_iterations(s);
}

int64_t stage_flops(const stage *s) { return arithmetic(s, 2); }

int64_t stage_instructions(const stage *s) {
  return s->kind == STAGE_DENSE ? index_volume(s->ops->space, op_indices(s->ops)) : arithmetic(s, 1);
}
