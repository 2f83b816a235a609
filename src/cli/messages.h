/* Lines for the user, on standard error. */
#pragma once

#include "base/wording.h"
#include "comm/comm.h"

/* Prints "seissolc: KIND: TEXT" as one line. Control characters, which input may bring along, become '?'. */
__attribute__((format(printf, 2, 3))) void message_print(const char *kind, const char *format, ...);

/* On rank 0, prints a line of a run's log: the label in a column of its own, then the text. Not collective. */
__attribute__((format(printf, 3, 4))) void message_log(const comm *ranks, const char *label, const char *format, ...);
