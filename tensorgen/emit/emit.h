/* Writes a compiled program as C. */
#pragma once

#include "emit/target.h"
#include "ir/program.h"
#include "support/text.h"

/* The kernels, and the table that describes them. */
void emit_source(text *out, const program *p, const target *t);

/* The table's declaration, and a typed call site for each kernel. */
void emit_header(text *out, const program *p, const target *t);

/* To follow the source of a reference program: a `main` that compares the program `tested` with it. */
void emit_test_main(text *out, const target *reference, const char *tested);

/* A table of each kernel's flops, bytes, stages and scratch memory. */
void emit_report(text *out, const program *p, const target *t);
