/* An array as NumPy describes one: any strides, alignment and byte order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct tg_array {
  char *data;
  const int64_t *shape, *strides; /* Strides are in bytes. */
  int rank, item_bytes;
  char kind; /* 'f' for reals, 'i', 'u' and 'b' for signed, unsigned and boolean, or any other letter. */
  bool swapped, writable;
  const char *type_name; /* For messages. */
} tg_array;

bool array_is_integer(const tg_array *a);
bool array_is_number(const tg_array *a); /* An integer, a boolean, a float or a double. */

/* Whether it is a C array of doubles. */
bool array_is_plain(const tg_array *a);

/* Whether a stride of 0 puts several entries in one place. */
bool array_repeats(const tg_array *a);

/* Goes through the entries in row-major order. Start one as {array}. The rank is at most ARRAY_MAX_RANK. */
enum { ARRAY_MAX_RANK = 17 };
typedef struct array_cursor {
  const tg_array *array;
  int64_t offset, position[ARRAY_MAX_RANK];
} array_cursor;

double array_take(array_cursor *c);            /* From an array of numbers. */
void array_put(array_cursor *c, double value); /* Into an array of floats or doubles. */
