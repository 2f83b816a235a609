/* The state of a source that is being written, and the parts of the emitter as they see each other.
 *
 * Each stage becomes a function that knows its tensors only as pointers. Stages with the same text share one
 * function, within a kernel and across kernels, which keeps the code small. */
#pragma once

#include "emit/emit.h"
#include "support/names.h"

/* A function or an array that has been written. */
typedef struct definition {
  const char *name;
  int pace; /* Of a function: see prefetch_pace. */
} definition;

typedef struct emitter {
  context *c;
  const target *target;
  text *out;              /* Definitions go here as they are needed, before the kernel that uses them. */
  name_table definitions; /* By their keys. */
  int gemms;
  const machine *machine; /* Of the kernel being written. */
  bool *borrowed; /* By tensor of the CPU kernel being written: a record that is read where it lies, if it can be. */
} emitter;

static inline bool is_borrowing(const emitter *e, const op *o) {
  return o->kind == OP_GATHER && e->borrowed[o->out.tensor->id];
}

/* The cache lines that are still to be asked for, and the time that is left for them. */
typedef struct prefetch_budget {
  double lines, cycles;
} prefetch_budget;

/* The queue of cache lines that a CPU kernel asks for while it computes. */
typedef struct prefetch_plan {
  const stage *stages;
  prefetch_budget **budget; /* By stage: its list's, or the one of every block, or NULL. NULL if there is no queue. */
  prefetch_budget *always;
  int64_t room, most_in_a_call;
  double extra_per_cycle, extra_due; /* Lines that are asked for between the stages: see replan_prefetch. */
} prefetch_plan;

/* source.c. Each `define` returns a name, and writes nothing if the same thing has been written before. */
const definition *find_definition(const emitter *e, const char *key);                /* Or NULL. */
const char *add_definition(emitter *e, const char *key, const char *name, int pace); /* Returns the name. */
const char *define_array(emitter *e, const char *type, const char *values, int count);
const char *extreme_word(const op *o); /* MIN or MAX, of a scatter that keeps one. */
const char *define_constant(emitter *e, const tensor *t);
const char *define_function(emitter *e, const char *key, const char *rest, int pace);
const char *define_inline_function(emitter *e, const char *rest);
const char *real_literal(const emitter *e, place where, double value);
bool is_uniform(const tensor *t); /* One value for all lanes. */

/* body.c. put_iteration writes iteration i of a fused stage, with its prefetches spread evenly. It leaves
 * out the loads from the streams marked in `loaded`, which may be NULL; put_loads writes those. */
const char *entry_text(const emitter *e, const tensor *t, int pointer, const char *address);
void put_iteration(const emitter *e, text *out, const stage *s, int pace, const bool *loaded);
void put_loads(const emitter *e, text *out, const stage *s, const bool *loaded);
/* Whether stores to a tensor go straight to memory. A tape is not read again soon, so that spares reading its lines
 * first. It pays only where a vector fills a line. */
bool bypasses_cache(const emitter *e, const tensor *t);
bool load_moves(const stage *s, const step *load); /* From one iteration to the next, if there is a loop. */
const char *define_stage_table(emitter *e, const stage *s);

/* dense.c */
int dense_variable(const op *o, int index);
void put_dense_loops(text *out, const op *o, index_set set);
const char *dense_address(const emitter *e, const op *o, const view *v, index_set moving);
const char *dense_entry(const emitter *e, const op *o, int pointer);
const char *dense_start(const op *o);
const char *dense_value(const emitter *e, const op *o, const char *so_far);

/* cpu_kernel.c, cpu_stage.c, cpu_transfer.c and cpu_gemm.c. A stage writes its call to `body`. */
void emit_cpu_kernel(emitter *e, const kernel *k);
const char *cpu_pointer(emitter *e, const tensor *t, int offset);
void emit_fused_stage(emitter *e, text *body, const stage *s, prefetch_plan *plan);
void emit_dense_stage(emitter *e, text *body, const op *o);
bool *find_borrowed(const emitter *e, const kernel *k);
void emit_cpu_transfer(emitter *e, text *body, const stage *s, prefetch_plan *plan);
void emit_gemm_stage(emitter *e, text *body, const op *o);
void emit_gemm_preparation(const emitter *e);

/* cpu_prefetch.c. A stage's pace is the lines that it asks for in each turn: an iteration, or a transfer's whole tile.
 * A function that has been written under `key` keeps its pace. put_queue_take writes a call's last argument, and takes
 * the stage off its budget. */
prefetch_plan plan_prefetch(const emitter *e, const kernel *k);
bool replan_prefetch(const emitter *e, const kernel *k, prefetch_plan *plan); /* True if the body must be redone. */
void put_extra_prefetches(const emitter *e, text *out, prefetch_plan *plan, const stage *s); /* Before each stage. */
int prefetch_pace(const emitter *e, const prefetch_plan *plan, const stage *s, const char *key);
void put_queue_take(const emitter *e, text *out, prefetch_plan *plan, const stage *s, int pace);
void emit_queue_declaration(text *out, const prefetch_plan *plan);
void emit_queue_filling(const emitter *e, text *out, const kernel *k);

/* gpu_arguments.c */
const char *define_gpu_layouts(emitter *e, const kernel *k);
void put_gpu_prefetches(const emitter *e, text *body, const kernel *k);

/* gpu_kernel.c, gpu_stage.c and gpu_transfer.c */
void emit_gpu_kernel(emitter *e, const kernel *k);
void emit_gpu_stage(emitter *e, text *body, const kernel *k, const stage *s);
void emit_gpu_transfer(emitter *e, text *body, const kernel *k, const stage *s);
int gpu_entry_stride(const emitter *e, const tensor *t); /* In reals. */
const char *gpu_argument(emitter *e, const tensor *t, int address);
void put_gpu_parameter(const emitter *e, text *out, const tensor *t, bool written, int number);
void put_gpu_pointer(const emitter *e, text *out, const tensor *t, bool written, int number, const char *moved);
void put_gpu_call(emitter *e, text *body, const stage *s, const char *rest);

/* table.c */
void emit_tables(emitter *e, const program *p);
