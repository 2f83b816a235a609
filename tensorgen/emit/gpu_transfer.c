/* A gather or a scatter on a GPU. A thread moves one entry of one lane's record at a time. */
#include "emit/emitter.h"

/* A warp moves a group of entries of each of this many records, so that it uses whole sectors of the pool. */
enum { RECORDS_TOGETHER = 4 };

/* Where entry n of a record lies in its temporary, whose extents may be padded. */
static const char *embedded_address(const emitter *e, const tensor *pool, const tensor *temporary) {
  const char *address = "n";
  for (int d = 0, leading = temporary->rank - pool->rank; d + 1 < pool->rank; d++) {
    const int padding =
        tensor_stride(temporary, leading + d) - tensor_stride(temporary, leading + d + 1) * pool->extent[d + 1];
    if (padding != 0) address = printed(e->c, "%s + n / %d * %d", address, tensor_stride(pool, d), padding);
  }
  return address;
}

/* The lanes that neighbouring threads take, before the next entry. An interleaved pool has its lanes side by side. */
static int lanes_together(const emitter *e, const op *o) {
  const int width = e->machine->tuning.width;
  return o->pool->interleaved || width < RECORDS_TOGETHER ? width : RECORDS_TOGETHER;
}

/* Declares `lane`, and `record`, where that lane's record begins if it is `present`. */
static void put_record(const emitter *e, text *out, const op *o, const char *item) {
  const int together = lanes_together(e, o);
  const int stride = target_record_stride(e->target, o->pool);
  put(out, "    const tg_index lane = (tg_index)(%s %% %d + %s / %d %% %d * %d);\n", item, together, item,
      together * RECORD_GROUP, e->machine->tuning.width / together, together);
  put(out, "    const bool present = TG_GLOBAL(entry)[lane] >= 0;\n");
  put(out, "    const unsigned number = present ? (unsigned)TG_GLOBAL(entry)[lane] : 0;\n");
  put(out, "    %stg_real *const record = TG_GLOBAL(pool) + ", o->kind == OP_GATHER ? "const " : "");
  put(out,
      o->pool->interleaved ? "(size_t)(number / TG_LANES) * TG_LANES * %d + number %% TG_LANES;\n"
                           : "(size_t)number * %d;\n",
      stride);
}

/* Declares `n`, the entry that the item moves. */
static void put_entry_number(const emitter *e, text *out, const op *o) {
  const int width = e->machine->tuning.width;
  const int together = lanes_together(e, o);
  if (together == width) {
    put(out, "    const unsigned n = item / %d;\n", width);
  } else {
    put(out, "    const unsigned n = item / %d %% %d + item / %d * %d;\n", together, RECORD_GROUP, width * RECORD_GROUP,
        RECORD_GROUP);
  }
  if (o->pool->size % RECORD_GROUP != 0) put(out, "    if (n >= %d) break;\n", o->pool->size);
}

static void put_move(const emitter *e, text *out, const kernel *k, const op *o) {
  const char *entry = o->pool->interleaved ? "record[n * TG_LANES]" : "record[n]";
  if (o->kind == OP_GATHER && e->machine->tuning.async) {
    put(out, "    if (present) tg_copy_later(p0, &%s); else *p0 = 0;\n", entry);
  } else if (o->kind == OP_GATHER) {
    put(out, "    *p0 = present ? %s : 0;\n", entry);
  } else if (op_scatters_extreme(o)) {
    put(out, "    if (present) tg_atomic_keep(TG_%s, &%s, *p0);\n", extreme_word(o), entry);
  } else if (kernel_descriptor(k, o->pool, o->map)->mode == MODE_INCREMENT) {
    put(out, "    if (present) atomicAdd(&%s, *p0);\n", entry);
  } else {
    put(out, "    if (present) %s %s *p0;\n", entry, o->accumulate ? "+=" : "=");
  }
}

void emit_gpu_transfer(emitter *e, text *body, const kernel *k, const stage *s) {
  const op *o = s->ops;
  const bool gather = o->kind == OP_GATHER;
  const view *record = gather ? &o->out : o->in;
  const int width = e->machine->tuning.width;
  const int together = lanes_together(e, o);
  const int lanes = e->machine->lanes;
  const bool keeps_lane = together == width || s->team % (width * RECORD_GROUP) == 0;
  const bool holds_record = keeps_lane && e->machine->tuning.hold;
  text out = text_new(e->c);
  put(&out, "(unsigned thread, unsigned items");
  put_gpu_parameter(e, &out, record->tensor, gather, 0);
  put(&out, ", %stg_real *pool, const int32_t *entry) {\n", gather ? "const " : "");
  if (holds_record) put_record(e, &out, o, "thread");
  put(&out, "  for (unsigned item = thread; item < items; item += %d) {\n", s->team);
  put_entry_number(e, &out, o);
  if (!holds_record) put_record(e, &out, o, "item");
  put_gpu_pointer(e, &out, record->tensor, gather, 0,
                  printed(e->c, "(tg_index)(%s)", embedded_address(e, o->pool, record->tensor)));
  put_move(e, &out, k, o);
  put(&out, "  }\n}\n");

  put_gpu_call(e, body, s, out.data);
  put(body, ", %s, tg_reals(%d), tg_entries(%d) + ", gpu_argument(e, record->tensor, view_origin(record)), o->pool->id,
      o->map->id);
  const char *layer = o->backwards ? printed(e->c, "(tg_layers(%d) - 1 - layer)", o->map->id) : "layer";
  if (o->map->storage == STORAGE_LIST) put(body, "%s * %d + ", layer, o->map->size * lanes);
  put(body, "%d);\n", o->entry * lanes);
}
