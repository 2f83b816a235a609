/* The tables of runtime.h that describe a program to its callers. */
#include "emit/emitter.h"
#include "passes/cost.h"

static const char *cost_text(context *c, cost value) {
  return printed(c, "{%lld, %lld}", (long long)value.flops, (long long)value.bytes);
}

static const char *define_extents(emitter *e, const tensor *t) {
  text values = text_new(e->c);
  for (int d = 0; d < t->rank; d++) put(&values, "%d, ", t->extent[d]);
  return t->rank == 0 ? "NULL" : define_array(e, "int", values.data, t->rank);
}

static const char *define_pattern(emitter *e, const tensor *t) {
  if (t->nonzero == NULL) return "NULL";
  text values = text_new(e->c);
  for (int i = 0; i < t->size; i++) put(&values, "%d, ", t->nonzero[i]);
  return define_array(e, "uint8_t", values.data, t->size);
}

static const char *define_arguments(emitter *e, const kernel *k, const kernel_cost *costs) {
  static const char *const storages[] = {[STORAGE_BATCHED] = "TG_BATCHED", "TG_SHARED", "TG_POOL", "TG_MAP", "TG_LIST"};
  text rows = text_new(e->c);
  for (int i = 0; i < k->argument_count; i++) {
    const tensor *t = k->tensors.at[i];
    unsigned mode = t->storage >= STORAGE_MAP ? MODE_READ : 0;
    for (int d = 0; d < k->descriptors.count; d++)
      mode |= k->descriptors.at[d].data == t ? k->descriptors.at[d].mode : 0;
    const char *adjoint_of = t->adjoint_of != NULL ? printed(e->c, "\"%s\"", t->adjoint_of) : "NULL";
    put(&rows, "\n    {\"%s\", %s, (tg_mode)%u, %d, %s, %d, %d, %s, %s, %s, %d, %d, %s},", t->name,
        storages[t->storage], mode, t->rank, define_extents(e, t), t->size, target_record_stride(e->target, t),
        define_pattern(e, t), cost_text(e->c, costs->if_any[i]), cost_text(e->c, costs->per_entry[i]), t->interleaved,
        t->declared->is_tape, adjoint_of);
  }
  return define_array(e, "tg_argument", rows.data, k->argument_count);
}

static unsigned mode_of_transfer(const op *o) {
  if (o->kind == OP_GATHER) return MODE_READ;
  return o->accumulate ? MODE_READWRITE : MODE_WRITE;
}

/* Writes the count and the array: one row for each record that an element reaches. */
static void put_accesses(emitter *e, text *out, const kernel *k) {
  text rows = text_new(e->c);
  int count = 0;
  for (int i = 0; i < k->ops.count; i++) {
    const op *o = &k->ops.at[i];
    if (o->pool == NULL) continue;
    const access_mode declared = kernel_descriptor(k, o->pool, o->map)->mode;
    unsigned mode = 0;
    bool first = true;
    spend(e->c, o->where, k->ops.count);
    for (int n = 0; n < k->ops.count; n++) {
      const op *other = &k->ops.at[n];
      if (!op_same_record(o, other)) continue;
      first &= n >= i;
      mode |= mode_of_transfer(other);
    }
    if (first)
      put(&rows, "{%d, %d, %d, (tg_mode)%u}, ", o->pool->id, o->map->id, o->entry,
          mode_combines(declared) ? declared : mode);
    count += first;
  }
  put(out, "%d, %s", count, count == 0 ? "NULL" : define_array(e, "tg_access", rows.data, count));
}

static const char *engine_of(const target *t) {
  if (target_is_gpu(t)) return "&tg_cuda_engine";
  return t->machine.kind == MACHINE_LIBRARY ? "&tg_xsmm_engine" : "NULL";
}

void emit_tables(emitter *e, const program *p) {
  const target *t = e->target;
  text rows = text_new(e->c);
  for (int i = 0; i < p->kernels.count; i++) {
    const kernel *k = p->kernels.at[i];
    const kernel_cost costs = count_kernel(e->c, k, t->machine.real_bytes);
    put(&rows, "\n    {\"%s\", &%s, %d, %s, ", k->name, t->name, k->argument_count, define_arguments(e, k, &costs));
    put_accesses(e, &rows, k);
    put(&rows, target_is_gpu(t) ? ", %s, NULL, &tg_device_%s}," : ", %s, tg_run_%s, NULL},",
        cost_text(e->c, costs.always), k->name);
  }
  put(e->out, "TG_EXTERN const tg_program %s;\n\n", t->name);
  const char *kernels = define_array(e, "tg_kernel", rows.data, p->kernels.count);
  put(e->out, "const tg_program %s = {\"%s\", \"%s\", \"%s\", %d, %d, %d, %s, %s};\n", t->name, t->name, t->backend,
      t->arch, t->machine.lanes, t->machine.real_bytes, p->kernels.count, kernels, engine_of(t));
}
