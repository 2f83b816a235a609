/* How library code reports failure: a status to return, and one message for the user. */
#pragma once

#include <stdint.h>

/* The values are the program's exit statuses. */
typedef enum status { OK = 0, FAILED = 1, BAD_INPUT = 2 } status;

typedef struct error {
  char message[1024]; /* The place, the cause and the remedy. Longer text is cut. */
} error;

/* Writes "path:line: " and the message. A NULL path or a line of 0 is left out. The arguments may point into
 * `err` itself, so that a caller can add the place to a callee's message. */
__attribute__((format(printf, 4, 5))) void error_set(error *err, const char *path, int64_t line, const char *format,
                                                     ...);

/* Set the message and evaluate to `code`. They are macros so that static analysis sees the value. */
#define fail_at(err, code, path, line, ...) (error_set((err), (path), (line), __VA_ARGS__), (status)(code))
#define fail(err, code, ...) fail_at((err), (code), (const char *)0, 0, __VA_ARGS__)
#define fail_memory(err) fail((err), FAILED, OUT_OF_MEMORY)

/* Passes a failure up. A function that has something to release leaves by one way out instead, or is split. */
#define TRY(call)                                                                                                      \
  do {                                                                                                                 \
    const status tried = (call);                                                                                       \
    if (tried != OK) return tried;                                                                                     \
  } while (0)

#define OUT_OF_MEMORY "out of memory; use fewer cells, a lower order or single precision"
