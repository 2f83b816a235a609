/* Prints numbers as printf's "%.*g" does, to the letter, and reads them as strtod does, to the bit, in a fraction of
 * their time. bench/features has the runs that would wait for those. */
#pragma once

enum { DECIMAL_MOST_DIGITS = 17, DECIMAL_ROOM = 32 };

/* `out` needs DECIMAL_ROOM bytes. Returns the end of the text, which has no closing 0. Zero has no sign. */
char *decimal_print(char *out, double value, int digits);

/* Decimal numbers of up to 18 digits are read quickly, and all else by strtod. */
double decimal_read(const char *text, char **end);
