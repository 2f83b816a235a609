#include "support/context.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { CHUNK_BYTES = 1 << 20, MAX_FILE_BYTES = 64 << 20, MAX_DEPTH = 400, EXCERPT = 160 };
static const int64_t max_bytes = INT64_C(2) << 30, max_steps = INT64_C(1000000000);

typedef struct chunk {
  struct chunk *next;
  size_t used, size;
  max_align_t data[];
} chunk;

struct context {
  chunk *chunks;
  int64_t bytes, steps;
  int depth;
  const source *sources;
  jmp_buf escape;
  char message[2048];
};

context *context_create(void) { return calloc(1, sizeof(context)); }

void context_destroy(context *c) {
  if (c == NULL) return;
  while (c->chunks != NULL) {
    chunk *next = c->chunks->next;
    free(c->chunks);
    c->chunks = next;
  }
  free(c);
}

const char *context_run(context *c, void (*work)(context *c, void *data), void *data) {
  if (setjmp(c->escape) != 0) return c->message;
  c->depth = 0;
  work(c, data);
  return NULL;
}

static void describe(char *message, size_t size, place where, const char *cause) {
  const char *at = where.file->text + where.offset;
  const char *start = where.file->text;
  int line = 1;
  for (const char *p = start; p < at; p++) {
    if (*p == '\n' || (*p == '\r' && p[1] != '\n')) {
      line++;
      start = p + 1;
    }
  }
  const int column = (int)(at - start) + 1;
  if (column > EXCERPT) start = at - EXCERPT / 2;
  char indent[EXCERPT + 1] = {0};
  for (int i = 0; start + i < at; i++) indent[i] = start[i] == '\t' ? '\t' : ' ';
  const size_t length = strcspn(start, "\r\n");
  snprintf(message, size, "%.500s:%d:%d: error: %s\n  %.*s\n  %s^", where.file->path, line, column, cause,
           (int)(length < EXCERPT ? length : EXCERPT), start, indent);
}

void refuse(context *c, place where, const char *format, ...) {
  char cause[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  if (where.file != NULL) {
    describe(c->message, sizeof c->message, where, cause);
  } else {
    snprintf(c->message, sizeof c->message, "error: %s", cause);
  }
  longjmp(c->escape, 1);
}

void spend(context *c, place where, int64_t steps) {
  if (steps > max_steps - c->steps) refuse(c, where, "this is too much work to compile; use smaller tensors or ranges");
  c->steps += steps;
}

void descend(context *c, place where) {
  if (++c->depth > MAX_DEPTH) refuse(c, where, "this nests more than %d deep; does something use itself?", MAX_DEPTH);
}

void ascend(context *c) { c->depth--; }

void *allocate(context *c, int64_t count, size_t size) {
  if (count < 0 || count > (max_bytes - c->bytes) / (int64_t)size) {
    refuse(c, (place){0}, "compiling needs more than 2 GiB; use smaller tensors");
  }
  const size_t unit = _Alignof(max_align_t);
  const size_t bytes = ((size_t)count * size + unit - 1) / unit * unit;
  if (c->chunks == NULL || c->chunks->used + bytes > c->chunks->size) {
    const size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    chunk *fresh = calloc(1, sizeof(chunk) + room);
    if (fresh == NULL) refuse(c, (place){0}, "out of memory");
    fresh->next = c->chunks;
    fresh->size = room;
    c->chunks = fresh;
  }
  void *memory = (char *)c->chunks->data + c->chunks->used;
  c->chunks->used += bytes;
  c->bytes += (int64_t)bytes;
  return memory;
}

void *make_room(context *c, void *items, int count, int *capacity, size_t size) {
  if (count < *capacity) return items;
  void *grown = allocate(c, 2 * (int64_t)count + 2, size);
  *capacity = 2 * count + 2;
  return count > 0 ? memcpy(grown, items, (size_t)count * size) : grown;
}

char *printed(context *c, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char *result = NEW(c, char, length + 1);
  va_start(arguments, format);
  vsnprintf(result, (size_t)length + 1, format, arguments);
  va_end(arguments);
  return result;
}

const source *source_from_text(context *c, const char *name, const char *text) {
  source *file = NEW(c, source, 1);
  *file = (source){name, strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text, c->sources};
  return c->sources = file;
}

const source *source_load(context *c, place where, const char *path) {
  const char *slash = where.file == NULL || path[0] == '/' ? NULL : strrchr(where.file->path, '/');
  if (slash != NULL) path = printed(c, "%.*s/%s", (int)(slash - where.file->path), where.file->path, path);
  struct stat facts;
  if (stat(path, &facts) != 0) refuse(c, where, "cannot read %s: %s", path, strerror(errno));
  if (!S_ISREG(facts.st_mode)) refuse(c, where, "%s is not a file", path);
  if (facts.st_size > MAX_FILE_BYTES) refuse(c, where, "%s is larger than the limit of 64 MiB", path);
  char *text = NEW(c, char, facts.st_size + 1);
  FILE *stream = fopen(path, "rb");
  if (stream == NULL) refuse(c, where, "cannot read %s: %s", path, strerror(errno));
  const size_t length = fread(text, 1, (size_t)facts.st_size, stream);
  fclose(stream);
  if (length != (size_t)facts.st_size) refuse(c, where, "cannot read all of %s", path);
  if (strlen(text) != length) refuse(c, where, "%s is not plain text; save it as UTF-8", path);
  return source_from_text(c, path, text);
}

const source *source_list(const context *c) { return c->sources; }
