/* A stage that libxsmm does. Each different matrix becomes a tg_gemm, which the runtime turns into a kernel before the
 * program first runs. */
#include "emit/emitter.h"
#include "passes/gemm.h"

/* For the values that `p` gives the outer indices. */
static const char *define_gemm(emitter *e, const op *o, const gemm_shape *g, point p) {
  const int *extent = o->space->extent;
  text values = text_new(e->c);
  for (p.at[g->n] = 0; p.at[g->n] < extent[g->n]; p.at[g->n]++) {
    for (p.at[g->k] = 0; p.at[g->k] < extent[g->k]; p.at[g->k]++) {
      const double value = o->scale * g->constant->tensor->values[view_address(g->constant, &p)];
      put(&values, "%s, ", value == 0 ? "0" : real_literal(e, o->where, value));
    }
  }
  const char *matrix = define_array(e, "tg_real", values.data, extent[g->n] * extent[g->k]);
  const bool batch = g->m != NO_INDEX;
  const int m = batch ? extent[g->m] : 1;
  const int in_m = batch ? view_step(g->in, g->m) : 0;
  const int out_m = batch ? view_step(&o->out, g->m) : 0;
  const char *members = printed(
      e->c, "{.m = %d, .n = %d, .k = %d, .in_m = %d, .in_k = %d, .out_m = %d, .out_n = %d, .adds = %d, .matrix = %s}",
      m, extent[g->n], extent[g->k], in_m, view_step(g->in, g->k), out_m, view_step(&o->out, g->n), o->accumulate,
      matrix);
  const definition *known = find_definition(e, members);
  if (known != NULL) return known->name;
  const char *name = printed(e->c, "tg_gemm_%d", e->gemms++);
  put(e->out, "static tg_gemm %s = %s;\n\n", name, members);
  return add_definition(e, members, name, 0);
}

void emit_gemm_stage(emitter *e, text *body, const op *o) {
  gemm_shape g;
  find_gemm(o, &g);
  const index_set unrolled = g.outer & view_indices(g.constant);
  const index_set looped = g.outer & ~unrolled;
  point p = {{0}};
  do {
    const char *gemm = define_gemm(e, o, &g, p);
    put_dense_loops(body, o, looped);
    put(body, "    tg_gemm_run(&%s, %s + %s, ", gemm, cpu_pointer(e, g.in->tensor, view_address(g.in, &p)),
        dense_address(e, o, g.in, looped));
    put(body, "%s + %s);\n", cpu_pointer(e, o->out.tensor, view_address(&o->out, &p)),
        dense_address(e, o, &o->out, looped));
  } while (point_next(o->space, unrolled, &p));
}

void emit_gemm_preparation(const emitter *e) {
  put(e->out, "static tg_gemm *const tg_gemms[] = {");
  for (int i = 0; i < e->gemms; i++) put(e->out, "&tg_gemm_%d, ", i);
  put(e->out, "NULL};\n\nstatic void tg_prepare(void) { tg_gemms_prepare(tg_gemms, TG_LANES, TG_REAL_BYTES); }\n\n");
}
