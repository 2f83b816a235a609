/* A gather or a scatter on a GPU. A thread moves one entry of one lane's record at a time. */
#include "emit/emitter.h"

/* A warp moves a group of entries of each of this many records, so that it uses whole sectors of the pool. */
enum { RECORDS_TOGETHER = 4 };

/* Where entry n of a record lies in its temporary, whose extents may be padded. */
static const char *embedded_address(const emitter *e, const tensor *pool, const tensor *temporary) {
  const char *address = "n";
  for (int d = 0, leading = temporary->rank - pool->rank; d + 1 < pool->rank; d++) {
    const int gap =
        tensor_stride(temporary, leading + d) - tensor_stride(temporary, leading + d + 1) * pool->extent[d + 1];
    if (gap != 0) address = printed(e->c, "%s + n / %d * %d", address, tensor_stride(pool, d), gap);
  }
  return address;
}

/* The lanes that neighbouring threads take, before the next entry. An interleaved pool has its lanes side by side. */
static int lanes_together(const emitter *e, const op *o) {
  const int width = e->machine->tuning.width;
  return o->pool->interleaved || width < RECORDS_TOGETHER ? width : RECORDS_TOGETHER;
}

static void put_record_number(const emitter *e, text *out, const op *o, const char *item) {
  const int together = lanes_together(e, o);
  put(out, "    const tg_index lane = (tg_index)(%s %% %d + %s / %d %% %d * %d);\n", item, together, item,
      together * RECORD_GROUP, e->machine->tuning.width / together, together);
  put(out, "    const int64_t number = TG_GLOBAL(entry)[lane];\n");
}

static void put_move(const emitter *e, text *out, const kernel *k, const op *o) {
  put(out, "    const int64_t at = ");
  put(out,
      o->pool->interleaved ? "(number / TG_LANES * %d + n) * TG_LANES + number %% TG_LANES;\n" : "number * %d + n;\n",
      target_record_stride(e->target, o->pool));
  if (o->kind == OP_GATHER && e->machine->tuning.async) {
    put(out, "    if (number < 0) *p0 = 0; else tg_copy_later(p0, TG_GLOBAL(pool) + at);\n");
  } else if (o->kind == OP_GATHER) {
    put(out, "    *p0 = number < 0 ? 0 : TG_GLOBAL(pool)[at];\n");
  } else if (kernel_descriptor(k, o->pool, o->map)->mode == MODE_INCREMENT) {
    put(out, "    if (number >= 0) atomicAdd(TG_GLOBAL(pool) + at, *p0);\n");
  } else {
    put(out, "    if (number >= 0) TG_GLOBAL(pool)[at] %s *p0;\n", o->accumulate ? "+=" : "=");
  }
}

void emit_gpu_transfer(emitter *e, text *body, const kernel *k, const stage *s) {
  const op *o = s->ops;
  const bool gather = o->kind == OP_GATHER;
  const view *record = gather ? &o->out : o->in;
  const int width = e->machine->tuning.width, together = lanes_together(e, o), lanes = e->machine->lanes;
  const bool keeps_lane = together == width || s->team % (width * RECORD_GROUP) == 0;
  const bool holds_number = keeps_lane && e->machine->tuning.hold;
  text out = text_new(e->c);
  put(&out, "(unsigned thread, unsigned items");
  put_gpu_parameter(e, &out, record->tensor, gather, 0);
  put(&out, ", %stg_real *pool, const int32_t *entry) {\n", gather ? "const " : "");
  if (holds_number) put_record_number(e, &out, o, "thread");
  put(&out, "  for (unsigned item = thread; item < items; item += %d) {\n", s->team);
  put(&out, "    const tg_index n = (tg_index)(item / %d %% %d + item / %d * %d);\n    if (n >= %d) continue;\n",
      together, RECORD_GROUP, width * RECORD_GROUP, RECORD_GROUP, o->pool->size);
  if (!holds_number) put_record_number(e, &out, o, "item");
  put_gpu_pointer(e, &out, record->tensor, gather, 0, embedded_address(e, o->pool, record->tensor));
  put_move(e, &out, k, o);
  put(&out, "  }\n}\n");

  put_gpu_call(e, body, s, out.data);
  put(body, ", %s, tg_reals(%d), tg_entries(%d) + ", gpu_argument(e, record->tensor, view_origin(record)), o->pool->id,
      o->map->id);
  const char *layer = o->backwards ? printed(e->c, "(tg_layers(%d) - 1 - layer)", o->map->id) : "layer";
  if (o->map->storage == STORAGE_LIST) put(body, "%s * %d + ", layer, o->map->size * lanes);
  put(body, "%d);\n", o->entry * lanes);
}
