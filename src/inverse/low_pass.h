/* Gives a trace the very filter that the sources have, which is an analogue one, through its spectrum. */
#pragma once

#include "inverse/processing.h"
#include "physics/time_function.h"

/* A filter with a frequency of 0 passes all. This is the time in s in which its response to an impulse dies away. */
double low_pass_reach(const low_pass *filter);

/* Whether the first has left, at every frequency of a trace, nearly all that the second passes. */
bool low_pass_can_replace(const low_pass *carried, const low_pass *wanted, double interval);

/* Takes out the first and puts in the second. Beyond its ends the trace is taken as 0. */
status low_pass_replace(const low_pass *carried, const low_pass *wanted, const samples *trace, error *err);
