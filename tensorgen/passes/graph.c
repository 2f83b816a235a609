/* The terms of a sum are added in an order that depends on the operation alone, not on the stage around it. So a
 * statement gives the same bits in every kernel that has it. */
#include "passes/graph.h"

#include "passes/loops.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { ZERO = -1, BUCKETS = 1 << 12 };

/* What is known of the entries of one stream. Each holds a position plus 1, or 0. */
typedef struct stream_state {
  int *write, *load;
} stream_state;

typedef struct builder {
  context *c;
  const stage *s;
  graph g;
  ARRAY(stream_state) states;
  int *bucket; /* Chains of steps with equal hashes, again as positions plus 1. */
  ARRAY(int) next;

  const op *o;
  const int *loop_index;
  index_set looped;
} builder;

typedef struct product_term {
  double coefficient;
  int count, factor[2];
} product_term;

typedef ARRAY(product_term) term_list;

static int intern(builder *b, step wanted) {
  const unsigned hash = (unsigned)wanted.operand[0] * 31U + (unsigned)wanted.operand[1] * 1009U +
                        (unsigned)wanted.operand[2] * 9176U + (unsigned)wanted.at.offset * 7U;
  int *head = &b->bucket[hash % BUCKETS];
  for (int i = *head; i != 0; i = b->next.at[i - 1]) {
    assert(b->g.steps.at != NULL && b->next.at != NULL);
    if (steps_equal(&b->g.steps.at[i - 1], &wanted)) return i - 1;
  }
  PUSH(b->c, b->g.steps, wanted);
  PUSH(b->c, b->next, *head);
  *head = b->g.steps.count;
  return *head - 1;
}

static int compute(builder *b, step_kind kind, int first, int second, int third) {
  return intern(b, (step){.kind = kind, .operand = {first, second, third}});
}

static int number(builder *b, double value) {
  return intern(b, (step){.kind = STEP_NUMBER, .operand = {-1, -1, -1}, .number = value});
}

static int or_zero(builder *b, int value) { return value == ZERO ? number(b, 0) : value; }

static int find_stream(builder *b, const view *v, bool tabled) {
  stream wanted = {.tensor = v->tensor};
  for (int l = tabled; l < b->s->loops; l++) wanted.step[l] = view_step(v, b->loop_index[l]);
  for (int i = 0; i < b->g.streams.count; i++) {
    const stream *known = &b->g.streams.at[i];
    if (known->tensor == v->tensor && memcmp(known->step, wanted.step, sizeof wanted.step) == 0) return i;
  }
  PUSH(b->c, b->g.streams, wanted);
  PUSH(b->c, b->states, (stream_state){NEW(b->c, int, v->tensor->size), NEW(b->c, int, v->tensor->size)});
  return b->g.streams.count - 1;
}

static int load(builder *b, location at) {
  return intern(b, (step){.kind = STEP_LOAD, .operand = {-1, -1, -1}, .at = at});
}

static bool nonzero_in_some_iteration(const builder *b, const view *v, point p) {
  const index_set looped = b->looped & view_indices(v);
  do {
    if (view_nonzero(v, &p)) return true;
  } while (point_next(b->o->space, looped, &p));
  return false;
}

/* The indices that are loops are 0 in `p`. */
static int value_at(builder *b, const view *v, const point *p) {
  if (!nonzero_in_some_iteration(b, v, *p)) return ZERO;
  const int address = view_address(v, p);
  if (view_is_constant(v)) return number(b, v->tensor->values[address]);
  const int stream_number = find_stream(b, v, false);
  const stream_state state = b->states.at[stream_number];
  if (state.write[address] != 0) return b->g.writes.at[state.write[address] - 1].value;
  state.load[address] = 1 + load(b, (location){stream_number, address, NO_COLUMN});
  return state.load[address] - 1;
}

static void write_at(builder *b, const point *p, int value) {
  const location at = {find_stream(b, &b->o->out, false), view_address(&b->o->out, p), NO_COLUMN};
  const stream_state state = b->states.at[at.stream];
  if (state.write[at.offset] == 0) {
    PUSH(b->c, b->g.writes, (graph_write){at, value, state.load[at.offset] - 1});
    state.write[at.offset] = b->g.writes.count;
  }
  b->g.writes.at[state.write[at.offset] - 1].value = value;
}

static void list_plain_terms(builder *b, point p, term_list *terms) {
  const op *o = b->o;
  const index_set summed = op_summed(o);
  const int constant = op_constant_input(o);
  spend(b->c, o->where, index_volume(o->space, summed));
  do {
    product_term t = {.coefficient = o->scale};
    if (constant >= 0) t.coefficient *= o->in[constant].tensor->values[view_address(&o->in[constant], &p)];
    for (int i = 0; i < o->inputs && t.coefficient != 0; i++) {
      if (i == constant) continue;
      const int factor = value_at(b, &o->in[i], &p);
      t.factor[t.count++] = factor;
      if (factor == ZERO) t.coefficient = 0;
    }
    if (t.coefficient != 0) PUSH(b->c, *terms, t);
  } while (point_next(o->space, summed, &p));
}

/* A load from addresses[i] in iteration i. */
static int load_through_table(builder *b, const view *v, int *addresses) {
  const int length = b->s->extent[0];
  int least = addresses[0];
  for (int i = 0; i < length; i++) least = addresses[i] < least ? addresses[i] : least;
  for (int i = 0; i < length; i++) addresses[i] -= least;
  int column = 0;
  while (column < b->g.columns.count && memcmp(b->g.columns.at[column], addresses, (size_t)length * sizeof(int)) != 0)
    column++;
  if (column == b->g.columns.count) PUSH(b->c, b->g.columns, addresses);
  return load(b, (location){find_stream(b, v, true), least, column});
}

static void list_tabled_terms(builder *b, point p, term_list *terms) {
  const op *o = b->o;
  const index_set summed = op_summed(o);
  const view *constant = &o->in[op_constant_input(o)];
  const view *read = &o->in[1 - op_constant_input(o)];
  const int *row = &p.at[b->loop_index[0]];
  spend(b->c, o->where, index_volume(o->space, summed | index_bit(b->loop_index[0])));
  ARRAY(int *) addresses = {0};
  do {
    int n = 0;
    do {
      const double value = constant->tensor->values[view_address(constant, &p)];
      if (value == 0) continue;
      if (n == addresses.count) {
        PUSH(b->c, addresses, NEW(b->c, int, b->s->extent[0]));
        PUSH(b->c, *terms, (product_term){.coefficient = o->scale * value, .count = 1});
      }
      addresses.at[n++][*row] = view_address(read, &p);
    } while (point_next(o->space, summed, &p));
  } while (point_next(o->space, index_bit(b->loop_index[0]), &p));
  for (int n = 0; n < addresses.count; n++) terms->at[n].factor[0] = load_through_table(b, read, addresses.at[n]);
}

static bool is_plain(const product_term *t) { return t->count == 0 || (t->count == 1 && fabs(t->coefficient) == 1); }

static int add_term(builder *b, int sum, const product_term *t) {
  const bool negative = t->count > 0 && t->coefficient < 0;
  if (is_plain(t)) {
    const int value = t->count == 0 ? number(b, t->coefficient) : t->factor[0];
    if (sum == ZERO) return negative ? compute(b, STEP_NEGATE, value, -1, -1) : value;
    return compute(b, negative ? STEP_SUBTRACT : STEP_ADD, sum, value, -1);
  }
  int first = t->count == 2 ? t->factor[1] : number(b, t->coefficient);
  if (t->count == 2 && negative) first = compute(b, STEP_NEGATE, first, -1, -1);
  return compute(b, sum == ZERO ? STEP_MULTIPLY : STEP_MULTIPLY_ADD, first, t->factor[0], sum);
}

/* Starting from a plain term makes every other a multiply-add, and a positive one needs no negation. NULL if none is
 * plain. */
static const product_term *first_term(const term_list *terms) {
  const product_term *first = NULL;
  for (int i = 0; i < terms->count; i++) {
    const product_term *t = &terms->at[i];
    if (is_plain(t) && t->coefficient > 0) return t;
    if (is_plain(t) && first == NULL) first = t;
  }
  return first;
}

static void build_product(builder *b, const point *p, term_list *terms) {
  terms->count = 0;
  const bool tabled = b->s->loops > 0 && reads_through_table(b->o, b->loop_index[0]);
  (tabled ? list_tabled_terms : list_plain_terms)(b, *p, terms);
  if (b->o->accumulate && terms->count == 0) return;
  int sum = b->o->accumulate ? value_at(b, &b->o->out, p) : ZERO;
  const product_term *first = b->o->accumulate ? NULL : first_term(terms);
  if (first != NULL) sum = add_term(b, sum, first);
  for (int i = 0; i < terms->count; i++) {
    if (&terms->at[i] != first) sum = add_term(b, sum, &terms->at[i]);
  }
  write_at(b, p, sum);
}

static int apply(builder *b, int first, int second) {
  return intern(b, (step){.kind = STEP_FUNCTION, .operand = {first, second, -1}, .function = b->o->function});
}

static void build_function(builder *b, point p) {
  const op *o = b->o;
  int value = or_zero(b, value_at(b, &o->in[0], &p));
  if (o->kind == OP_FUNCTION) value = apply(b, value, o->inputs == 2 ? or_zero(b, value_at(b, &o->in[1], &p)) : -1);
  while (point_next(o->space, op_summed(o), &p)) value = apply(b, value, or_zero(b, value_at(b, &o->in[0], &p)));
  write_at(b, &p, value);
}

graph graph_build(context *c, const stage *s) {
  builder b = {.c = c, .s = s, .bucket = NEW(c, int, BUCKETS)};
  term_list terms = {0};
  for (int i = 0; i < s->op_count; i++) {
    b.o = &s->ops[i];
    b.loop_index = s->bindings[i].index;
    b.looped = 0;
    for (int l = 0; l < s->loops; l++) b.looped |= index_bit(b.loop_index[l]);
    point p = {{0}};
    do {
      if (b.o->kind == OP_PRODUCT) {
        build_product(&b, &p, &terms);
      } else {
        build_function(&b, p);
      }
    } while (point_next(b.o->space, view_indices(&b.o->out) & ~b.looped, &p));
  }
  for (int i = 0; i < b.g.writes.count; i++) b.g.writes.at[i].value = or_zero(&b, b.g.writes.at[i].value);
  return b.g;
}
