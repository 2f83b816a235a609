/* The passes. Each takes a kernel as the one before left it; pipeline.c has their order. */
#pragma once

#include "ir/program.h"

void propagate_sparsity(context *c, kernel *k);
void order_contractions(context *c, kernel *k);
void hoist_coefficients(context *c, kernel *k);
void fuse_stages(context *c, kernel *k);
void unroll_stages(context *c, kernel *k);
void colour_temporaries(context *c, kernel *k);

/* Only for a fused GPU kernel. */
void share_memory(context *c, kernel *k);
void schedule_stages(context *c, kernel *k);
void place_barriers(context *c, kernel *k);

/* For any GPU kernel. */
void form_teams(context *c, kernel *k);

/* The reference back end's plain forms of these. */
void order_as_written(context *c, kernel *k);
void stage_each_op(context *c, kernel *k);
void stack_temporaries(context *c, kernel *k);
