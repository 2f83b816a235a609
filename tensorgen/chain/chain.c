/* Checks the list, and writes it as a .tg program. */
#include "chain/chain.h"

#include "emit/target.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

static const place nowhere = {0};

typedef struct translation {
  const chain *list;
  unsigned *modes; /* By matrix: how the GEMMs so far use it. READ is of what it held at the start. */
  text program;
} translation;

static void check_matrix(context *c, const chain *list, int number) {
  const chain_matrix *m = &list->matrices[number];
  if (m->name == NULL || !is_identifier(m->name))
    refuse(c, nowhere, "matrix %d needs a name: a letter, then letters, digits or _", number);
  const char *it = printed(c, "matrix %d ('%.60s')", number, m->name);
  for (int other = 0; other < number; other++) {
    if (strcmp(list->matrices[other].name, m->name) == 0) refuse(c, nowhere, "%s has the name of matrix %d", it, other);
  }
  if (m->rows < 1 || m->columns < 1 || m->rows > MAX_TENSOR_SIZE / m->columns) {
    refuse(c, nowhere, "%s is %d x %d; it must have from 1 to %d entries", it, m->rows, m->columns, MAX_TENSOR_SIZE);
  }
  if ((unsigned)m->storage > CHAIN_TEMPORARY) refuse(c, nowhere, "%s has an unknown storage", it);
  if ((m->storage == CHAIN_CONSTANT) != (m->values != NULL)) {
    refuse(c, nowhere, m->values == NULL ? "%s is a constant, and needs values" : "%s has values, but is no constant",
           it);
  }
  for (int i = 0; m->values != NULL && i < m->rows * m->columns; i++) {
    if (isfinite(m->values[i])) continue;
    refuse(c, nowhere, "%s is not finite in row %d, column %d", it, i / m->columns, i % m->columns);
  }
}

/* An operand, with the shape that it has after op(). */
static chain_matrix operand(context *c, const chain *list, int gemm, char role, int number, bool transposed) {
  if (number < 0 || number >= list->matrix_count) {
    refuse(c, nowhere, "GEMM %d: %c is matrix %d, but they run from 0 to %d", gemm, role, number,
           list->matrix_count - 1);
  }
  const chain_matrix m = list->matrices[number];
  return transposed ? (chain_matrix){m.name, m.columns, m.rows, m.storage, m.values} : m;
}

static void note_read(context *c, translation *t, int gemm, int number) {
  const chain_matrix *m = &t->list->matrices[number];
  if ((t->modes[number] & MODE_WRITE) != 0) return;
  if (m->storage == CHAIN_TEMPORARY) {
    refuse(c, nowhere, "GEMM %d reads the temporary '%.60s' before it is written; write it with beta = 0", gemm,
           m->name);
  }
  t->modes[number] |= MODE_READ;
}

static void check_gemm(context *c, translation *t, int number) {
  const chain_gemm *g = &t->list->gemms[number];
  const chain_matrix a = operand(c, t->list, number, 'A', g->a, g->transpose_a);
  const chain_matrix b = operand(c, t->list, number, 'B', g->b, g->transpose_b);
  const chain_matrix result = operand(c, t->list, number, 'C', g->c, false);
  if (a.columns != b.rows || result.rows != a.rows || result.columns != b.columns) {
    refuse(c, nowhere,
           "GEMM %d: the shapes do not fit: '%.60s' is %d x %d, op('%.60s') is %d x %d, op('%.60s') is %d x %d", number,
           result.name, result.rows, result.columns, a.name, a.rows, a.columns, b.name, b.rows, b.columns);
  }
  if (!isfinite(g->alpha) || !isfinite(g->beta)) refuse(c, nowhere, "GEMM %d: alpha and beta must be finite", number);
  if (result.storage != CHAIN_BATCHED && result.storage != CHAIN_TEMPORARY) {
    refuse(c, nowhere, "GEMM %d writes '%.60s', which all elements share; make it batched or temporary", number,
           result.name);
  }
  note_read(c, t, number, g->a);
  note_read(c, t, number, g->b);
  if (g->beta != 0) note_read(c, t, number, g->c);
  t->modes[g->c] |= MODE_WRITE;
}

static void check_list(context *c, translation *t) {
  const chain *list = t->list;
  if (list->matrices == NULL || list->matrix_count < 1 || list->matrix_count > CHAIN_MAX_MATRICES ||
      list->gemms == NULL || list->gemm_count < 1 || list->gemm_count > CHAIN_MAX_GEMMS) {
    refuse(c, nowhere, "a list has 1 to %d matrices and 1 to %d GEMMs", CHAIN_MAX_MATRICES, CHAIN_MAX_GEMMS);
  }
  t->modes = NEW(c, unsigned, list->matrix_count);
  for (int i = 0; i < list->matrix_count; i++) check_matrix(c, list, i);
  for (int i = 0; i < list->gemm_count; i++) check_gemm(c, t, i);
  bool has_result = false;
  for (int i = 0; i < list->matrix_count; i++) {
    if (t->modes[i] == 0) refuse(c, nowhere, "matrix %d ('%.60s') is in no GEMM; remove it", i, list->matrices[i].name);
    has_result |= list->matrices[i].storage == CHAIN_BATCHED && (t->modes[i] & MODE_WRITE) != 0;
  }
  if (!has_result) refuse(c, nowhere, "no GEMM writes a batched matrix, so the list has no result");
}

static void put_declaration(text *out, const chain_matrix *m) {
  static const char *const keywords[] = {
      [CHAIN_BATCHED] = "batched", [CHAIN_SHARED] = "shared", [CHAIN_CONSTANT] = "const", [CHAIN_TEMPORARY] = "local"};
  put(out, "%s %s[%d, %d]", keywords[m->storage], m->name, m->rows, m->columns);
  for (int i = 0; m->values != NULL && i < m->rows * m->columns; i++) {
    put(out, "%s%.17g", i == 0 ? " = {" : ", ", m->values[i]);
  }
  put(out, m->values != NULL ? "};\n" : ";\n");
}

/* The result goes by an alias, since a statement cannot begin with a name that is a keyword. */
static void put_gemm(text *out, const chain *list, int number) {
  const chain_gemm *g = &list->gemms[number];
  put(out, "alias _gemm%d = %s; ", number, list->matrices[g->c].name);
  put(out, "_gemm%d[i, j] %s %.17g", number, g->beta == 1 ? "+=" : "=", g->alpha);
  put(out, " * %s[%s]", list->matrices[g->a].name, g->transpose_a ? "k, i" : "i, k");
  put(out, " * %s[%s]", list->matrices[g->b].name, g->transpose_b ? "j, k" : "k, j");
  if (g->beta != 0 && g->beta != 1) put(out, " + %.17g * _gemm%d[i, j]", g->beta, number);
  put(out, ";\n");
}

static void translate(context *c, void *data) {
  translation *t = data;
  check_list(c, t);
  const chain *list = t->list;
  text descriptors = text_new(c);
  text body = text_new(c);
  t->program = text_new(c);
  for (int i = 0; i < list->matrix_count; i++) {
    const chain_matrix *m = &list->matrices[i];
    put_declaration(m->storage == CHAIN_TEMPORARY ? &body : &t->program, m);
    if (m->storage != CHAIN_BATCHED && m->storage != CHAIN_SHARED) continue;
    put(&descriptors, "%s%s %s", descriptors.length > 0 ? "; " : "", mode_name((access_mode)t->modes[i]), m->name);
  }
  for (int i = 0; i < list->gemm_count; i++) put_gemm(&body, list, i);
  put(&t->program, "kernel run(%s) {\n%s}\n", descriptors.data, body.data);
}

compile_result chain_compile(context *c, const chain *list, const compile_request *request) {
  translation t = {.list = list};
  const char *error = context_run(c, translate, &t);
  if (error != NULL) return (compile_result){.error = error};
  compile_request whole = *request;
  whole.path = "GEMM list";
  whole.text = t.program.data;
  return compile(c, &whole);
}
