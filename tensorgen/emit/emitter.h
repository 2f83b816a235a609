/* The state of a C file that is being written, and the parts of the emitter as they see each other.
 *
 * Each stage becomes a function that knows its tensors only as pointers. Stages with the same text share one
 * function, within a kernel and across kernels, which keeps the code small. */
#pragma once

#include "emit/emit.h"

/* A function or an array that has been written. */
typedef struct definition {
  const char *key, *name;
  int prefetches; /* For each iteration of a stage. */
} definition;

typedef struct emitter {
  context *c;
  const target *target;
  text *out; /* Definitions go here as they are needed, before the kernel that uses them. */
  ARRAY(definition) definitions;
} emitter;

/* The queue of cache lines that a kernel asks for while it computes. */
typedef struct prefetch_plan {
  double instructions_per_line; /* 0 if there is no queue. */
  int64_t most_in_a_call;
} prefetch_plan;

/* source.c */
const definition *find_definition(const emitter *e, const char *key);                  /* Or NULL. */
const char *define_array(emitter *e, const char *type, const char *values, int count); /* Returns its name. */
const char *define_function(emitter *e, const char *key, const char *rest, int prefetches);
const char *real_literal(const emitter *e, place where, double value);
bool is_uniform(const tensor *t); /* One value for all lanes. */
const char *pointer_to(emitter *e, const tensor *t, int offset);

/* fused.c, dense.c and driver.c each write a call to `body`. */
const definition *find_fused_stage(emitter *e, const stage *s); /* Or NULL, if it has not been written yet. */
void emit_fused_stage(emitter *e, text *body, const stage *s, prefetch_plan *plan);
void emit_dense_stage(emitter *e, text *body, const op *o);
void emit_driver(emitter *e, const kernel *k);

/* prefetch.c */
prefetch_plan plan_prefetch(emitter *e, const kernel *k);
void emit_queue_declaration(const emitter *e, text *out, const kernel *k, const prefetch_plan *plan);
void emit_queue_filling(const emitter *e, text *out, const kernel *k);

/* table.c */
void emit_tables(emitter *e, const program *p);
