/* Compares the receivers with data, as the key `adjoint` says, and gives the derivative of the misfit with respect to
 * their samples. What returns a status is collective, and its results have the same bits on any ranks. */
#pragma once

#include "physics/receivers.h"
#include "setup/model.h"

#define MISFIT_FILE "misfits.csv"
#define TRAVEL_TIME_FILE "travel_times.csv"

typedef struct misfit misfit;

typedef struct misfit_data {
  const char *directory;
  bool are_sources; /* The traces are the derivative itself, per unit of time, so there is no misfit. */
} misfit_data;

/* Checks the keys and reads all the data. Borrows `config` and `m`, and adds to the model's warnings and inputs. Call
 * misfit_destroy after a failure too. */
status misfit_create(const node *config, misfit_data data, model *m, misfit **out, error *err);

/* Not collective. A line about the data and what is done to them. */
void misfit_describe(const misfit *f, char *text, size_t size);

/* Not collective. Keeps one sample of one of this rank's receivers. */
void misfit_take(misfit *f, int64_t receiver, int64_t sample, const double values[COMPONENTS]);

/* Once, after all samples. `value` is NAN for adjoint sources. `seeds`, the derivative as gradient_backward takes it,
 * live as long as `f`. */
status misfit_evaluate(misfit *f, double *value, const double **seeds, error *err);

/* Afterwards, on rank 0. A line about travel times that cannot be trusted, or "". */
void misfit_describe_doubts(const misfit *f, char *text, size_t size);

/* Afterwards. Writes each station's part and any travel times, unless there is no misfit. */
status misfit_write(const misfit *f, const char *directory, error *err);

void misfit_destroy(misfit *f); /* Accepts NULL. */
