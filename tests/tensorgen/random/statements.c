/* Random statements. Each takes its whole right side before it changes anything. */
#include "draw.h"

enum { BUDGET = 300, MAX_TARGET = 130 };

typedef enum operation { SET, ADD, SUBTRACT } operation;

static operation accumulation(drawing *d) { return chance(d, 70) ? ADD : SUBTRACT; }

static void put_assignment(drawing *d, const char *keyword, access target, const indices *set, operation op,
                           bool entry_term) {
  static const char *const symbols[] = {"=", "+=", "-="}, *const functions[] = {"second", "plus", "minus"};
  const int points = volume(d, set), budget = points > BUDGET ? 1 : BUDGET / points;
  /* Unless the statement makes a tensor, the right side may lack an index. */
  indices right = *set;
  if (keyword[0] == '\0' && right.count > 0 && chance(d, 10)) right.count--;
  fprintf(d->tg, "    %*s%s%s %s ", 2 * d->depth, "", keyword, target.tg, symbols[op]);
  fprintf(d->c, "  {\n  number result[%d];\n  int n = 0;\n", points);
  open_loops(d, set);
  const int value =
      entry_term ? draw_entry_term(d, &right, budget) : draw_expression(d, &right, 1 + below(d, 3), budget);
  fprintf(d->c, "  result[n++] = v%d;\n  }\n  n = 0;\n", value);
  open_loops(d, set);
  fprintf(d->c, "  number *to = &%s;\n  *to = %s(*to, result[n++]);\n  }\n  }\n", target.c, functions[op]);
  fputs(";\n", d->tg);
}

static indices new_indices(drawing *d, int extent[MAX_RANK]) {
  static const int ranks[] = {0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4, 5};
  indices set = {0};
  const int rank = d->square && chance(d, 85) ? 2 : ranks[below(d, sizeof ranks / sizeof *ranks)];
  for (int room = MAX_TARGET; set.count < rank; set.count++) {
    const int wanted = rank > 3 ? 1 + below(d, 3) : some_extent(d);
    room /= extent[set.count] = wanted <= room ? wanted : 1;
    set.at[set.count] = new_index(d, extent[set.count]);
  }
  return set;
}

static int put_let(drawing *d, const indices *set, const int *extent) {
  const int number = new_tensor(d, LOCAL, 0, set->count, extent);
  put_assignment(d, "let ", access_whole(d, number, set, NONE), set, SET, false);
  d->tensors[number].allowed = READ | WRITE;
  return number;
}

static void draw_let(drawing *d) {
  int extent[MAX_RANK];
  const indices set = new_indices(d, extent);
  put_let(d, &set, extent);
}

/* A new local or result, written whole, or in two pieces. */
static void draw_fresh(drawing *d, storage kind) {
  int extent[MAX_RANK];
  const int rank = new_indices(d, extent).count, number = new_tensor(d, kind, 0, rank, extent);
  if (kind == LOCAL) {
    fprintf(d->tg, "    %*slocal t%d", 2 * d->depth, "", number);
    for (int i = 0; i < rank; i++) fprintf(d->tg, "%s%d", i == 0 ? "[" : ", ", extent[i]);
    fputs(rank > 0 ? "];\n" : ";\n", d->tg);
  }
  const int cut = rank > 0 && chance(d, 50) ? below(d, rank) : NONE, at = cut == NONE ? 0 : below(d, extent[cut]);
  for (int piece = at == 0; piece < 2; piece++) {
    indices set = {.count = rank};
    int start[MAX_RANK] = {0};
    d->index_count = 0;
    for (int i = 0; i < rank; i++) set.at[i] = new_index(d, i != cut ? extent[i] : piece == 0 ? at : extent[i] - at);
    if (cut != NONE) start[cut] = piece * at;
    put_assignment(d, "", access_at(d, number, set.at, start, NONE), &set, SET, false);
  }
  d->tensors[number].allowed = READ | WRITE;
  d->tensors[number].used = WRITE;
  d->tensors[number].overwritten = true;
}

static int find_writable(drawing *d, bool pool) {
  for (int tries = 0; tries < 2 * d->tensor_count; tries++) {
    const int number = below(d, d->tensor_count);
    const tensor *t = &d->tensors[number];
    if ((t->allowed & (WRITE | INCREMENT)) == 0 || (t->storage == POOL) != pool || t->size > 4 * MAX_TARGET) continue;
    const bool own = d->depth == 0 || (t->storage == LOCAL && t->depth == d->depth);
    if (pool ? (d->depth == 0 ? d->tensors[t->via].storage == MAP : t->via == d->list) : own || d->list != NONE) {
      return number;
    }
  }
  return NONE;
}

/* Changes a slice, a row or a diagonal of something that the right side may read too. */
static void draw_update(drawing *d) {
  int extent[MAX_RANK], index[MAX_RANK], start[MAX_RANK], number = chance(d, 80) ? find_writable(d, false) : NONE;
  if (number == NONE && d->depth > 0 && d->list == NONE) return;
  if (number == NONE) {
    number = new_tensor(d, BATCHED, chance(d, 75) ? READ | WRITE : INCREMENT, new_indices(d, extent).count, extent);
  }
  tensor *t = &d->tensors[number];
  indices set = {0};
  for (int i = 0; i < t->rank; i++) {
    const int choice = below(d, 100), last = set.count > 0 ? set.at[set.count - 1] : NONE;
    index[i] = choice < 8 && last != NONE && d->extent[last] <= t->extent[i] ? last : NONE;
    if (choice >= 20)
      index[i] = set.at[set.count++] = new_index(d, t->extent[i] - (choice < 45 ? below(d, t->extent[i]) : 0));
    start[i] = below(d, t->extent[i] - (index[i] == NONE ? 0 : d->extent[index[i]] - 1));
  }
  t->used |= t->allowed & (WRITE | INCREMENT);
  const bool outer = d->depth > 0 && (t->storage != LOCAL || t->depth < d->depth);
  const operation op = outer || t->allowed == INCREMENT || chance(d, 55) ? accumulation(d) : SET;
  put_assignment(d, "", access_at(d, number, index, start, NONE), &set, op, outer);
}

static void draw_scatter(drawing *d) {
  int extent[MAX_RANK], number = chance(d, 60) ? find_writable(d, true) : NONE;
  if (number == NONE) {
    const int via = d->list != NONE ? d->list : new_map(d, MAP, 1 + below(d, 3)), rank = new_indices(d, extent).count;
    number = new_pool(d, chance(d, 50) ? READ | WRITE : INCREMENT, via, rank, extent);
  }
  tensor *t = &d->tensors[number];
  const tensor *map = &d->tensors[t->via];
  indices set = {.count = t->rank};
  for (int i = 0; i < t->rank; i++) set.at[i] = new_index(d, t->extent[i]);
  const int entry = map->rank > 0 && t->rank < MAX_RANK && chance(d, 40) ? new_index(d, 1 + below(d, map->size)) : NONE;
  const access target = access_whole(d, number, &set, entry);
  if (entry != NONE) set.at[set.count++] = entry;
  const operation op = t->allowed == INCREMENT || chance(d, 40) ? accumulation(d) : SET;
  t->used |= t->allowed == INCREMENT ? INCREMENT : op == SET ? WRITE : READ | WRITE;
  put_assignment(d, "", target, &set, op, false);
}

static void close_block(drawing *d) {
  for (int i = 0; i < d->tensor_count; i++) {
    if (d->tensors[i].storage == LOCAL && d->tensors[i].depth == d->depth) d->tensors[i].allowed = 0;
  }
  d->depth--;
  d->list = NONE;
  fprintf(d->tg, "    %*s}\n", 2 * d->depth, "");
  fputs("  }\n", d->c);
}

static void draw_statements(drawing *d, int count);

static void open_each(drawing *d, int list) {
  fprintf(d->tg, "    %*seach entry%d in t%d {\n", 2 * d->depth++, "", list, list);
  fprintf(d->c, "  for (int at = 0; at < list_length(e, \"t%d\"); at++) {\n", list);
  fprintf(d->c, "  const int32_t *entry%d = list_entry(e, \"t%d\", at);\n", list, list);
  d->list = list;
}

static void draw_each(drawing *d, int list) {
  open_each(d, list);
  draw_statements(d, below(d, 4));
  d->index_count = 0;
  draw_scatter(d);
  close_block(d);
}

static void draw_list(drawing *d) {
  int list = d->tensor_count - 1;
  while (list >= 0 && d->tensors[list].storage != LIST) list--;
  if (list < 0 || chance(d, 50)) list = new_map(d, LIST, 1 + below(d, 3));
  if (chance(d, 50)) {
    draw_each(d, list);
    return;
  }
  fprintf(d->tg, "    when t%d {\n", list);
  fprintf(d->c, "  if (list_length(e, \"t%d\") > 0) {\n", list);
  d->depth++;
  for (int rounds = chance(d, 70) ? 1 : 2; rounds > 0; rounds--) {
    draw_statements(d, 1 + below(d, 2));
    draw_each(d, list);
  }
  close_block(d);
}

/* Each round adds a matrix times one vector to the other, and back. So the order of the rounds matters, and the second
 * vector may reach the results only through later rounds. */
static void draw_recurrence(drawing *d) {
  const int extent[2] = {d->extents[0], d->extents[0]};
  int vector[2];
  for (int n = 0; n < 2; n++)
    d->index_count = 0, vector[n] = put_let(d, &(indices){1, {new_index(d, *extent)}}, extent);
  open_each(d, new_map(d, LIST, 2));
  const int pool = new_pool(d, READ, d->list, 2, extent);
  d->tensors[pool].used = READ, d->tensors[pool].passive = true;
  for (int n = 0; n < 2; n++) {
    d->index_count = 0;
    const int i = new_index(d, *extent), j = new_index(d, *extent);
    const indices both = {2, {i, j}};
    const access to = access_whole(d, vector[n], &(indices){1, {i}}, NONE), matrix = access_whole(d, pool, &both, NONE),
                 from = access_whole(d, vector[1 - n], &(indices){1, {j}}, NONE);
    fprintf(d->tg, "      %s += %s * %s;\n", to.tg, matrix.tg, from.tg);
    open_loops(d, &both);
    fprintf(d->c, "  %s = plus(%s, times(%s, %s));\n  }\n", to.c, to.c, matrix.c, from.c);
  }
  close_block(d);
  if (chance(d, 60)) d->tensors[vector[1]].allowed = 0;
}

/* Copies a tensor to the whole of another, or to one of its rows. */
static void put_copy(drawing *d, int target, int row, int source) {
  const tensor *t = &d->tensors[source];
  indices set = {.count = t->rank};
  int index[MAX_RANK + 1] = {NONE};
  d->index_count = 0;
  for (int i = 0; i < t->rank; i++) index[i + (row != NONE)] = set.at[i] = new_index(d, t->extent[i]);
  const access to = access_at(d, target, index, (int[MAX_RANK]){row == NONE ? 0 : row}, NONE),
               from = access_whole(d, source, &set, NONE);
  fprintf(d->tg, "    %s = %s;\n", to.tg, from.tg);
  open_loops(d, &set);
  fprintf(d->c, "  %s = %s;\n  }\n", to.c, from.c);
  d->tensors[target].used = WRITE;
  d->tensors[target].overwritten = true;
}

/* Of one tensor, once or at two moments. */
static void draw_tape(drawing *d) {
  const int source = find_writable(d, false);
  if (source == NONE || (d->tensors[source].allowed & READ) == 0) return;
  tensor *t = &d->tensors[source];
  const bool twice = t->rank < MAX_RANK && chance(d, 50);
  int extent[MAX_RANK + 1] = {2};
  for (int i = 0; i < t->rank; i++) extent[i + twice] = t->extent[i];
  const int tape = new_tensor(d, BATCHED, 0, t->rank + twice, extent);
  d->tensors[tape].tape = true, t->used |= READ;
  put_copy(d, tape, twice ? 1 : NONE, source);
  if (!twice) return;
  draw_statements(d, 2);
  put_copy(d, tape, 0, source);
}

static void draw_statements(drawing *d, int count) {
  static void (*const extras[])(drawing * d) = {draw_tape,    draw_tape, draw_scatter,
                                                draw_scatter, draw_list, draw_recurrence};
  for (int i = 0; i < count; i++) {
    const int choice = below(d, 100);
    d->index_count = 0;
    if (d->for_adjoint && d->depth == 0 && chance(d, 40)) {
      extras[below(d, sizeof extras / sizeof *extras)](d);
    } else if (choice < 35) {
      draw_let(d);
    } else if (choice < 50) {
      draw_fresh(d, d->depth > 0 || chance(d, 60) ? LOCAL : BATCHED);
    } else if (choice < 85 || (d->depth > 0 && d->list == NONE)) {
      draw_update(d);
    } else if (choice < 93 || d->depth > 0) {
      draw_scatter(d);
    } else {
      draw_list(d);
    }
  }
}

/* Operations too large to unroll: a large matrix, or a long sum. */
static void draw_large(drawing *d) {
  int extent[1] = {LARGE_EXTENT + below(d, 4)};
  const bool matrix = chance(d, 70);
  const indices set = {matrix, {new_index(d, extent[0])}};
  const int number = new_tensor(d, LOCAL, 0, set.count, extent);
  const access target = access_whole(d, number, &set, NONE);
  fprintf(d->tg, "    let %s = ", target.tg);
  open_loops(d, &set);
  const int value = draw_large_term(d, &set);
  fprintf(d->c, "  %s = v%d;\n  }\n", target.c, value);
  fputs(";\n", d->tg);
  d->tensors[number].allowed = READ | WRITE;
}

/* Most locals end up in a result, or else their errors would go unseen. */
static void reveal(drawing *d, int local) {
  const tensor *t = &d->tensors[local];
  put_copy(d, new_tensor(d, BATCHED, 0, t->rank, t->extent), NONE, local);
}

void draw_body(drawing *d) {
  if (chance(d, 15)) draw_large(d);
  draw_statements(d, below(d, d->square ? 10 : 6));
  d->index_count = 0;
  draw_fresh(d, BATCHED);
  for (int i = d->tensor_count - 1; i >= 0; i--) {
    const tensor *t = &d->tensors[i];
    if (t->storage == LOCAL && t->allowed != 0 && chance(d, (t->used & READ) != 0 ? 20 : 90)) reveal(d, i);
  }
}
