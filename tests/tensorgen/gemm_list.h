/* The list of GEMMs that emit_gemm_list.c compiles and test_gemm_list.c runs. Some names are words of the language. */
#pragma once

#include "chain/chain.h"

enum { K, X, W, T, Y, Z, MATRICES, GEMMS = 6 };

static const double k_values[4 * 3] = {1, 0, -0.1, 0, 0, 0, 2, 1.0 / 3, 0, 0, -1, 1e-3};

static const chain_matrix matrices[MATRICES] = {
    {"k", 4, 3, CHAIN_CONSTANT, k_values},  {"x", 3, 5, CHAIN_BATCHED, NULL},   {"via", 5, 5, CHAIN_SHARED, NULL},
    {"local", 4, 5, CHAIN_TEMPORARY, NULL}, {"let", 5, 4, CHAIN_BATCHED, NULL}, {"z", 5, 5, CHAIN_BATCHED, NULL},
};

static const chain_gemm gemms[GEMMS] = {
    {.c = T, .a = K, .b = X, .alpha = 1},
    {.c = T, .a = T, .b = W, .alpha = -0.7, .beta = 0.3, .transpose_b = true},
    {.c = Y, .a = W, .b = T, .alpha = 2, .beta = -1, .transpose_a = true, .transpose_b = true},
    {.c = Z, .a = Y, .b = T, .alpha = 0.1},
    {.c = Z, .a = X, .b = X, .alpha = -1, .beta = 1, .transpose_a = true},
    {.c = Z, .a = Z, .b = Z, .alpha = 0.25},
};

static const chain gemm_list = {MATRICES, matrices, GEMMS, gemms};
