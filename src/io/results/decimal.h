/* Prints numbers as printf's "%.*g" does, to the letter, in a fraction of its time. */
#pragma once

enum { DECIMAL_MOST_DIGITS = 17, DECIMAL_ROOM = 32 };

/* `out` needs DECIMAL_ROOM bytes. Returns the end of the text, which has no closing 0. Zero has no sign. */
char *decimal_print(char *out, double value, int digits);
