/* Lines for the user, on standard error. */
#pragma once

/* Prints "seissolc: KIND: TEXT" as one line. Control characters, which input may bring along, become '?'. */
__attribute__((format(printf, 2, 3))) void message_print(const char *kind, const char *format, ...);
