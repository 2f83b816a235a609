/* How a generated program describes itself, and how to put data into its layout.
 *
 * Elements are packed in blocks of `lanes`. A batched tensor is [block][entry][lane] and a map is the same with
 * int32_t record numbers, both aligned to 64 bytes. A shared tensor is its entries, and a pool is records that lie
 * `stride` reals apart, or if it is interleaved, that lie like the elements of a batched tensor. Entries are in
 * row-major order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TG_EXTERN extern "C"
#else
#define TG_EXTERN extern
#endif

typedef enum tg_storage { TG_BATCHED, TG_SHARED, TG_POOL, TG_MAP, TG_LIST } tg_storage;
/* From TG_INCREMENT on, elements may share the records that they change. */
typedef enum tg_mode { TG_READ = 1, TG_WRITE = 2, TG_READWRITE = 3, TG_INCREMENT = 4, TG_MIN = 8, TG_MAX = 16 } tg_mode;

/* In a map or a list: reading gives zeros, and writing does nothing. */
enum { TG_NO_RECORD = -1 };

/* Block b has the layers first[b] to first[b + 1], and `entries` is [layer][entry][lane]. Each element's entries are
 * in successive layers, filled up with TG_NO_RECORD. A zeroed list is empty. */
typedef struct tg_list {
  int64_t *first;
  int32_t *entries;
} tg_list;

/* For one element. Bytes are those that must cross to or from the caller's memory. */
typedef struct tg_cost {
  int64_t flops, bytes;
} tg_cost;

typedef struct tg_argument {
  const char *name;
  tg_storage storage;
  tg_mode mode;
  int rank;
  const int *extents;
  int size, stride;
  const uint8_t *nonzero;    /* Where a sparse argument may be other than 0; NULL if it is dense. */
  tg_cost if_any, per_entry; /* What a list adds to the kernel's cost. */
  bool interleaved;          /* Of a pool. */
  bool is_tape;              /* A primal kernel writes it for its adjoint, which reads it. */
  const char *adjoint_of;    /* Of a bar: the name of the primal's argument. Otherwise NULL. */
} tg_argument;

/* One record that each element reaches. `pool` and `map` are positions among the arguments. */
typedef struct tg_access {
  int pool, map, entry;
  tg_mode mode;
} tg_access;

typedef struct tg_kernel {
  const char *name;
  const struct tg_program *program;
  int argument_count;
  const tg_argument *arguments;
  int access_count;
  const tg_access *accesses;
  tg_cost cost;
  /* Runs the blocks from `first` to before `end` on the calling thread, and checks nothing. A list is passed as a
   * pointer to a tg_list. Arguments must not overlap. NULL for a kernel that runs on a GPU, which has `device` instead
   * (see cuda.h). */
  void (*run)(void *const *arguments, int64_t first, int64_t end);
  const struct tg_device_kernel *device;
} tg_kernel;

typedef struct tg_error {
  char message[256];
} tg_error;

/* What a back end needs besides the CPU. */
typedef struct tg_engine {
  bool (*usable)(const struct tg_program *p, tg_error *why_not);
  /* If not NULL: copies the arguments to the device, runs the kernel there, and copies the results back. */
  bool (*offload)(const tg_kernel *k, int64_t elements, void *const *arguments, tg_error *err);
} tg_engine;

typedef struct tg_program {
  const char *name, *backend, *arch;
  int lanes, real_bytes;
  int kernel_count;
  const tg_kernel *kernels;
  const tg_engine *engine; /* Or NULL. */
} tg_program;

/* Whether this machine has the instructions, the library or the card that a program needs. */
bool tg_check_usable(const tg_program *p, tg_error *why_not);
bool tg_usable(const tg_program *p);

const tg_kernel *tg_find_kernel(const tg_program *p, const char *name); /* Or NULL. */
int tg_find_argument(const tg_kernel *k, const char *name);             /* Or -1. */
int tg_find_adjoint(const tg_kernel *k, const char *primal);            /* The bar of that argument, or -1. */

static inline int64_t tg_blocks(const tg_program *p, int64_t elements) { return (elements + p->lanes - 1) / p->lanes; }
static inline int64_t tg_list_begin(const tg_list *l, int64_t block) { return l->first == NULL ? 0 : l->first[block]; }

/* The size of any argument but a list. `count` is of elements, or of a pool's records. */
size_t tg_bytes(const tg_program *p, const tg_argument *a, int64_t count);

/* That much aligned memory, holding zeros or TG_NO_RECORD, to be released with free(). NULL if there is none. */
void *tg_allocate(const tg_program *p, const tg_argument *a, int64_t count);

/* Copy `count` elements or records, from number `first` on, between an argument and plain[count][size]. */
void tg_pack(const tg_program *p, const tg_argument *a, void *packed, int64_t first, int64_t count,
             const double *plain);
void tg_unpack(const tg_program *p, const tg_argument *a, const void *packed, int64_t first, int64_t count,
               double *plain);
void tg_pack_map(const tg_program *p, const tg_argument *a, int32_t *packed, int64_t first, int64_t count,
                 const int32_t *plain);

/* Builds a list from plain[count][size], where entry i is element owner[i]'s. An element's entries keep their order.
 * Returns false if memory runs out. */
bool tg_pack_list(const tg_program *p, const tg_argument *a, int64_t elements, int64_t count, const int64_t *owner,
                  const int32_t *plain, tg_list *out);
void tg_list_free(tg_list *l);
int64_t tg_list_most_layers(const tg_list *l, int64_t blocks);

/* One more than the highest record of a pool that the maps and lists among the arguments name. */
int64_t tg_pool_records(const tg_kernel *k, int pool, int64_t elements, void *const *arguments);
