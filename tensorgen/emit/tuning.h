/* The GPUs that code is generated for, and the options that fit a kernel to one. */
#pragma once

#include "ir/program.h"

const gpu_model *gpu_model_named(context *c, const char *name); /* NULL gives the default. Refuses an unknown one. */

/* Gives each kernel the machine, with the default tuning and then the settings that apply to it, in their order. A
 * setting is "[KERNEL:]key=value,...". */
void tune_kernels(context *c, const program *p, machine m, const char *const *settings, int count);
