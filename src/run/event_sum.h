/* The kind of study that gives each event an adjoint run with data of its own, and adds up the gradients. */
#pragma once

#include "run/study.h"

/* It starts zeroed, and must outlast the study. */
typedef struct event_sum {
  bool is_checked;
  file_path data; /* Of the event at hand. */
} event_sum;

/* The study's `run.data` is a folder that has one for each event, or the results of another study. */
study_kind event_sum_kind(event_sum *state);
