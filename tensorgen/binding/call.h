/* Calls a CPU kernel on arrays that are not trusted. A call holds a packed copy of each argument. It checks every type,
 * shape and record number before the kernel runs, and changes the caller's arrays only in tg_call_take.
 * One thread uses a call at a time. Arguments are named by their position in the kernel. */
#pragma once

#include "binding/array.h"

#include <tensorgen/loop.h>

typedef enum tg_status { TG_OK, TG_BAD_TYPE, TG_BAD_VALUE, TG_BAD_INDEX, TG_NO_MEMORY } tg_status;

typedef struct tg_call tg_call;

tg_call *tg_call_create(const tg_program *p, int kernel); /* NULL if memory has run out. */
void tg_call_destroy(tg_call *c);                         /* Accepts NULL. */
const char *tg_call_failure(const tg_call *c);            /* Of the last status other than TG_OK. */

/* Copies an argument in. Batched tensors and maps are [element][extents], pools [record][extents], and shared tensors
 * [extents]. A list is [entry][extents], with `owners` giving each entry's element; for all others that is NULL. */
tg_status tg_call_give(tg_call *c, int argument, const tg_array *values, const tg_array *owners);

/* Drops an argument. The others stay, and so does the check of the maps, unless this is one. */
void tg_call_forget(tg_call *c, int argument);

/* As the batched tensors and maps say, or -1 if none is given. */
int64_t tg_call_elements(const tg_call *c);

/* A kernel with no batched tensor and no map runs up to the last element that owns an entry of a list. */
tg_status tg_call_run(tg_call *c);

/* Copies out an argument that the kernel changes, into an array like the one that was given. */
tg_status tg_call_take(tg_call *c, int argument, const tg_array *values);

/* Ends the calling thread's OpenMP workers. The child of a fork would wait for them for ever. */
void tg_before_fork(void);
