/* A checked program: kernels, their arguments, and how they use them. */
#pragma once

#include "ir/machine.h"
#include "ir/stage.h"

/* READWRITE is READ | WRITE. */
typedef enum access_mode {
  MODE_READ = 1,
  MODE_WRITE = 2,
  MODE_READWRITE = 3,
  MODE_INCREMENT = 4,
  MODE_MIN = 8,
  MODE_MAX = 16
} access_mode;

/* Whether the contributions of many elements meet in one record, in any order. */
static inline bool mode_combines(access_mode mode) { return mode >= MODE_INCREMENT; }
static inline bool mode_takes_extreme(access_mode mode) { return mode >= MODE_MIN; }

/* An access descriptor as it was declared. */
typedef struct descriptor {
  const tensor *data, *map; /* The map is NULL for direct access. */
  access_mode mode;
  place where;
} descriptor;

typedef struct kernel {
  const char *name;
  place where;
  ARRAY(tensor *) tensors; /* The arguments, then the temporaries. */
  int argument_count;
  ARRAY(descriptor) descriptors;
  bool derived;    /* By an `adjoint` statement. */
  bool is_cramped; /* On a GPU: it fits in shared memory only if no stage moves ahead. */
  machine machine;
  op_list ops;
  ARRAY(stage) stages;
  int scratch; /* Entries of scratch memory for each element. */
} kernel;

typedef struct parameter {
  const char *name;
  double value;
} parameter;

/* A kernel that is still to be derived from another. The descriptors name the other's arguments: `active` says how
 * the new kernel uses their adjoints, and `tapes` are those that hold copies of values for it. */
typedef struct adjoint_request {
  const char *name;
  place where;
  const kernel *primal;
  ARRAY(descriptor) active, tapes;
} adjoint_request;

typedef struct program {
  ARRAY(parameter) parameters;
  ARRAY(kernel *) kernels;
  ARRAY(adjoint_request) adjoints;
} program;

/* Gives a tensor its number in the kernel, and a name if it has none. */
tensor *kernel_adopt(context *c, kernel *k, tensor *t);

/* A new temporary with one dimension for each of the indices, in the region of `like`. */
view kernel_temporary(context *c, kernel *k, const op *like, int rank, const int *indices);

/* Puts a temporary into scratch memory, which grows to hold it. */
void kernel_place(context *c, kernel *k, tensor *t, int offset);

const descriptor *kernel_descriptor(const kernel *k, const tensor *data, const tensor *map); /* Or NULL. */

/* Whether the kernel can change one of its tensors. */
bool kernel_changes(const kernel *k, const tensor *t);

/* The position of the stage that closes the region opened at `at`, or `at` itself if it opens none. */
int region_end(const kernel *k, int at);

const char *mode_name(access_mode mode);
access_mode mode_called(const char *name); /* Or 0. */
const char *storage_name(storage kind);

/* Refuses a kernel that breaks a rule of the IR. That is a fault of tensorgen's, in the pass named. */
void kernel_verify(context *c, const kernel *k, const char *pass);
