/* The observers of one run, taken together. Each call goes to those that are wanted: observer.h says what it does, and
 * whether it is collective. */
#pragma once

#include "observers/observer.h"
#include "provenance/history.h"

typedef struct observers observers;

/* Makes those that the config asks for, and puts their requests into the model's problem. Their wall time goes into
 * `history`, which is borrowed. `setup.keys` is not read. Call observers_destroy after a failure too. */
status observers_create(observer_setup setup, run_history *history, observers **out, error *err);

requests *observers_requests(observers *all);

/* With NULL, what any observers may ever write. */
void observers_files(const observers *all, inventory *list);

double observers_bytes(const observers *all, double share_left);
double observers_spill_bytes(const observers *all);

/* Collective. Adds their signatures, and what they carry. */
void observers_join_checkpoint(observers *all, checkpoint_subject *of);

status observers_resume(observers *all, solver *s, const checkpoint_header *from, error *err);
void observers_announce(const observers *all, void (*print)(void *context, const log_line *line), void *context);
void observers_summarize(const observers *all, json *summary);
status observers_start(observers *all, int64_t tick, error *err);

/* Gives the next tick at which something with this interval is due. */
typedef int64_t tick_finder(const void *context, double interval);

/* Before a stride. Notes when each is due, and returns the first of those ticks, or INT64_MAX. */
int64_t observers_schedule(observers *all, tick_finder *find, const void *context);

/* Lets those observe that are due at the solver's tick. Until the first stride, all are due at tick 0. */
status observers_observe(observers *all, solver *s, error *err);

/* These three go on after a failure, so that it costs the others nothing, and return the first. */
status observers_poll(observers *all, error *err);
status observers_flush(observers *all, error *err);
status observers_finish(observers *all, run_end *end, error *err);

void observers_destroy(observers *all); /* Collective after observers_start. Accepts NULL. */

/* As report_write, with what all observers draw. */
status observers_write_report(const char *directory, error *err);
