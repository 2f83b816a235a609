/* Part of vector.h: a queue of the cache lines that the next block needs. They are addresses as integers, since one
 * may lie outside any array; a prefetch of such an address does nothing. */
#pragma once

typedef uintptr_t tg_addresses __attribute__((vector_size(TG_VECTOR_BYTES)));
enum { TG_LINE = 64, TG_ADDRESSES = sizeof(tg_addresses) / sizeof(uintptr_t) };

/* A stage that wants more than are left gets the last ones again. So `slack` addresses lie before `start`. */
typedef struct tg_queue {
  uintptr_t *start, *next, *end, *limit;
} tg_queue;

TG_INLINE void tg_prefetch(uintptr_t line) { __builtin_prefetch((const void *)line, 0, 2); }

TG_INLINE tg_queue tg_queue_new(uintptr_t *lines, int room, int slack) {
  for (int i = 0; i < slack; i++) lines[i] = (uintptr_t)lines;
  return (tg_queue){lines + slack, lines + slack, lines + slack, lines + slack + room};
}

TG_INLINE void tg_queue_clear(tg_queue *q) { q->next = q->end = q->start; }

TG_INLINE const uintptr_t *tg_queue_take(tg_queue *q, int count) {
  q->next = q->end - q->next < count ? q->end : q->next + count;
  return q->next - count;
}

static inline void tg_queue_ask(tg_queue *q, int count) {
  for (; count > 0 && q->next < q->end; count--) tg_prefetch(*q->next++);
}

/* A long run is taken from a few parts in turn. The hardware's prefetcher then follows in several pages at once, and
 * each request is answered sooner. */
TG_INLINE void tg_queue_add(tg_queue *q, uintptr_t address, int count) {
  enum { WIDTH = TG_ADDRESSES, LONG_RUN = 128, PARTS = WIDTH < 4 ? WIDTH : 4 };
  const int parts = count < LONG_RUN ? 1 : PARTS;
  const int part = (count + parts - 1) / parts;
  count = parts * part;
  if (q->limit - q->end < count + WIDTH) return;
  tg_addresses lines = {0};
  TG_UNROLL for (int i = 0; i < WIDTH; i++) lines[i] = (uintptr_t)(i % parts * part + i / parts) * TG_LINE;
  lines += address;
  for (int i = 0; i < count; i += WIDTH, lines += (uintptr_t)(WIDTH / parts * TG_LINE))
    memcpy(q->end + i, &lines, sizeof lines);
  q->end += count;
}

/* Each record takes whole vectors of addresses, of which the next overwrites what is too much. So there is no branch.
 */
static inline void tg_queue_records(tg_queue *q, const int32_t *entry, const tg_real *pool, ptrdiff_t stride,
                                    int lines) {
  if (q->limit - q->end < TG_LANES * lines + TG_ADDRESSES) return;
  tg_addresses offsets = {0};
  TG_UNROLL for (int i = 0; i < TG_ADDRESSES; i++) offsets[i] = (uintptr_t)i * TG_LINE;
  uintptr_t *end = q->end;
  for (int lane = 0; lane < TG_LANES; lane++) {
    tg_addresses some = offsets + ((uintptr_t)pool + (uintptr_t)(entry[lane] * stride) * sizeof *pool);
    for (int i = 0; i < lines; i += TG_ADDRESSES, some += TG_ADDRESSES * TG_LINE) memcpy(end + i, &some, sizeof some);
    end += entry[lane] >= 0 ? lines : 0;
  }
  q->end = end;
}

/* A layer's entries are read before their records can be queued. So this asks for those that the following block has
 * in their place, if it has as many layers. */
TG_INLINE const int32_t *tg_read_ahead(const tg_list *list, int64_t layer, int64_t layers, int size, int entry) {
  const int32_t *entries = list->entries + (layer * size + entry) * TG_LANES;
  tg_prefetch((uintptr_t)entries + (uintptr_t)(layers * size * TG_LANES) * sizeof *entries);
  return entries;
}

/* Most lists are empty, so this stays out of line. */
TG_UNUSED static __attribute__((noinline)) void tg_queue_layers(tg_queue *q, const tg_list *list, int64_t block,
                                                                int size, int entry, const tg_real *pool,
                                                                ptrdiff_t stride, int lines) {
  const int64_t first = tg_list_begin(list, block), end = tg_list_begin(list, block + 1);
  for (int64_t layer = first; layer < end; layer++)
    tg_queue_records(q, tg_read_ahead(list, layer, end - first, size, entry), pool, stride, lines);
}

/* For an interleaved pool of short records, of which several share a line. It takes the first lane's block. */
TG_UNUSED static __attribute__((noinline)) void tg_queue_blocks(tg_queue *q, const tg_list *list, int64_t block,
                                                                int size, int entry, const tg_real *pool,
                                                                ptrdiff_t stride, int lines) {
  const int64_t first = tg_list_begin(list, block), end = tg_list_begin(list, block + 1);
  for (int64_t layer = first; layer < end; layer++) {
    const int32_t record = *tg_read_ahead(list, layer, end - first, size, entry);
    if (record >= 0) tg_queue_add(q, (uintptr_t)(pool + record / TG_LANES * stride * TG_LANES), lines);
  }
}

TG_INLINE void tg_queue_block_list(tg_queue *q, const tg_list *list, int64_t block, int size, int entry,
                                   const tg_real *pool, ptrdiff_t stride, int lines) {
  if (tg_list_begin(list, block) < tg_list_begin(list, block + 1))
    tg_queue_blocks(q, list, block, size, entry, pool, stride, lines);
}

TG_INLINE void tg_queue_list(tg_queue *q, const tg_list *list, int64_t block, int size, int entry, const tg_real *pool,
                             ptrdiff_t stride, int lines) {
  if (tg_list_begin(list, block) < tg_list_begin(list, block + 1))
    tg_queue_layers(q, list, block, size, entry, pool, stride, lines);
}
