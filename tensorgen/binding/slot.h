/* One argument of a call: the checks that need no other argument, and its way into the packed layout and out. */
#pragma once

#include "binding/call.h"

/* The highest record that one entry of a map or a list names, and the first row that does. */
typedef struct highest_record {
  int64_t record, row;
} highest_record;

typedef struct slot {
  const tg_kernel *kernel;
  const tg_argument *argument;
  tg_error *err;
  int64_t rows; /* Elements, records, or a list's entries. */
  void *packed; /* NULL until it is given. A list is plain here: its packing depends on the number of elements. */
  highest_record *highest;
  int64_t *owners, owned_elements; /* Of a list. */
  tg_list list;
} slot;

/* Sets the message, which begins with the names of the kernel and the argument. */
__attribute__((format(printf, 3, 4))) tg_status slot_refuse(const slot *s, tg_status st, const char *format, ...);

/* The slot is empty before, and after a failure. */
tg_status slot_fill(slot *s, const tg_array *values, const tg_array *owners);

tg_status slot_copy_out(const slot *s, const tg_array *values);
void slot_empty(slot *s);
