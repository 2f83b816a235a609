/* Lines for the user, on standard error. */
#pragma once

/* Prints "seissolc: KIND: TEXT" as one line. Control characters, which input may bring along, become '?'. */
void message_print(const char *kind, const char *text);
