/* One compilation: its memory, the files it read, and its way out on an error.
 *
 * Everything is allocated from the context and freed with it. So an error needs no clean-up on its way up: `refuse`
 * jumps straight back to context_run, which returns it to the caller. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct context context;

typedef struct source {
  const char *path, *text; /* The text has no BOM and ends with a NUL. */
  const struct source *next;
} source;

/* A position in a source. A NULL file means the command line. */
typedef struct place {
  const source *file;
  int offset;
} place;

context *context_create(void);    /* NULL if memory has run out. */
void context_destroy(context *c); /* Accepts NULL. */

/* Calls `work`. Returns NULL, or the message of the error that ended it. */
const char *context_run(context *c, void (*work)(context *c, void *data), void *data);

/* Ends the work with "file:line:column: error: ...", the line itself, and a caret. */
__attribute__((format(printf, 3, 4))) _Noreturn void refuse(context *c, place where, const char *format, ...);

/* Counts steps of work, and refuses a program that needs more than a fixed number of them. */
void spend(context *c, place where, int64_t steps);

/* Guard a recursion that the input controls. */
void descend(context *c, place where);
void ascend(context *c);

/* Loads a file. A relative path starts from the file that `where` is in. */
const source *source_load(context *c, place where, const char *path);
const source *source_from_text(context *c, const char *name, const char *text);
const source *source_list(const context *c); /* Every file loaded, newest first. */

void *allocate(context *c, int64_t count, size_t size);                          /* Zeroed. */
void *make_room(context *c, void *items, int count, int *capacity, size_t size); /* For PUSH. */

/* Like sprintf, into new memory. */
__attribute__((format(printf, 2, 3))) char *printed(context *c, const char *format, ...);

#define NEW(c, type, count) ((type *)allocate((c), (count), sizeof(type)))

/* A growing array. A zeroed one is empty. The item given to PUSH must not itself push to the array. */
#define ARRAY(type)                                                                                                    \
  struct {                                                                                                             \
    type *at; /* NOLINT(bugprone-macro-parentheses) */                                                                 \
    int count, capacity;                                                                                               \
  }
#define PUSH(c, array, ...)                                                                                            \
  do {                                                                                                                 \
    /* NOLINTNEXTLINE(bugprone-sizeof-expression) */                                                                   \
    (array).at = make_room((c), (array).at, (array).count, &(array).capacity, sizeof((array).at[0]));                  \
    (array).at[(array).count] = (__VA_ARGS__);                                                                         \
    (array).count++;                                                                                                   \
  } while (0)
