/* A number is scaled to a whole one of `digits` digits by a power of ten that is good to about 120 bits. What then lies
 * too near a half to be rounded with certainty is left to printf. Reading scales the other way. */
#include "text/decimal.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;

/* mantissa * 2^exponent, with the mantissa's top bit set. */
typedef struct power {
  wide mantissa;
  int exponent;
} power;

enum { MOST_POWER = 330, FRACTION_BITS = 52, BIAS = 1023, NOT_FINITE = 2047 };

static power powers[2 * MOST_POWER + 1];
static uint64_t whole_powers[DECIMAL_MOST_DIGITS + 1];
static pthread_once_t tabulated = PTHREAD_ONCE_INIT;

static power normalised(wide mantissa, int exponent) {
  for (; mantissa >> 127 == 0; exponent--) mantissa <<= 1;
  return (power){mantissa, exponent};
}

static void tabulate(void) {
  power *one = &powers[MOST_POWER];
  *one = normalised(1, 0);
  for (int k = 1; k <= MOST_POWER; k++) {
    one[k] = normalised((one[k - 1].mantissa >> 4) * 10, one[k - 1].exponent + 4);
    one[-k] = normalised(one[1 - k].mantissa / 10, one[1 - k].exponent);
  }
  for (int k = 0; k <= DECIMAL_MOST_DIGITS; k++) whole_powers[k] = k == 0 ? 1 : 10 * whole_powers[k - 1];
}

/* Of the two mantissas, over 2^64. */
static wide high_product(power p, uint64_t mantissa) {
  return (p.mantissa >> 64) * mantissa + ((wide)(uint64_t)p.mantissa * mantissa >> 64);
}

/* Rounds product / 2^shift. Returns false near a tie. */
static bool round_off(wide product, int shift, uint64_t *out) {
  if (shift > 127) return false;
  const uint32_t fraction = (uint32_t)(product >> (shift - 32));
  const uint32_t half = UINT32_C(1) << 31;
  *out = (uint64_t)(product >> shift) + (fraction >= half);
  return fraction != half && fraction != half - 1;
}

/* Rounds mantissa * 2^(binary - 63) * 10^decimal, which is under 2^61. Returns false near a tie. */
static bool scale(uint64_t mantissa, int binary, int decimal, uint64_t *out) {
  const power p = powers[MOST_POWER + decimal];
  return round_off(high_product(p, mantissa), -(p.exponent + binary + 1), out);
}

static void spell_eight(uint32_t value, char *out) {
  const uint32_t halves[2] = {value / 10000, value % 10000};
  for (int i = 0; i < 2; i++, out += 4) {
    const uint32_t high = halves[i] / 100;
    const uint32_t low = halves[i] % 100;
    out[0] = (char)('0' + high / 10), out[1] = (char)('0' + high % 10);
    out[2] = (char)('0' + low / 10), out[3] = (char)('0' + low % 10);
  }
}

static char *put(char *out, const char *text, int count) { return (char *)memcpy(out, text, (size_t)count) + count; }

/* The number is 0.`whole` * 10^(exponent + 1). */
static char *lay_out(char *out, uint64_t whole, int digits, int exponent) {
  const uint64_t eight = 100000000;
  char all[DECIMAL_MOST_DIGITS] = {(char)('0' + whole / eight / eight)};
  spell_eight((uint32_t)(whole / eight % eight), all + 1);
  spell_eight((uint32_t)(whole % eight), all + 9);
  const char *text = all + DECIMAL_MOST_DIGITS - digits;
  int count = digits;
  while (count > 1 && text[count - 1] == '0') count--;
  const bool plain = exponent >= -4 && exponent < digits;
  if (plain && exponent < 0) return put(put(out, "0.000", 1 - exponent), text, count);
  const int before_point = plain ? exponent + 1 : 1;
  out = put(out, text, before_point);
  if (count > before_point) out = put(put(out, ".", 1), text + before_point, count - before_point);
  if (plain) return out;
  out = put(out, exponent < 0 ? "e-" : "e+", 2);
  const int size = exponent < 0 ? -exponent : exponent;
  if (size >= 100) *out++ = (char)('0' + size / 100);
  *out++ = (char)('0' + size / 10 % 10);
  *out++ = (char)('0' + size % 10);
  return out;
}

char *decimal_print(char *out, double value, int digits) {
  pthread_once(&tabulated, tabulate);
  uint64_t bits = 0, whole = 0;
  memcpy(&bits, &value, sizeof bits);
  if (bits << 1 == 0) return put(out, "0", 1);
  const int biased = (int)(bits >> FRACTION_BITS & NOT_FINITE);
  const int binary = biased - BIAS;
  const uint64_t mantissa = bits << 11 | UINT64_C(1) << 63;
  int exponent = (binary * 78913 + (400 << 18)) / (1 << 18) - 400; /* floor(binary * log10(2)): right, or one low. */
  bool sure = biased != 0 && biased != NOT_FINITE && scale(mantissa, binary, digits - 1 - exponent, &whole);
  if (sure && whole >= whole_powers[digits]) sure = scale(mantissa, binary, digits - 1 - ++exponent, &whole);
  if (!sure) return out + snprintf(out, DECIMAL_ROOM, "%.*g", digits, value);
  if (bits >> 63 != 0) *out++ = '-';
  return lay_out(out, whole, digits, exponent);
}

/* The double nearest to whole * 10^decimal, of a `whole` above 0. Returns false near a tie, and unless it is normal. */
static bool to_binary(uint64_t whole, int64_t decimal, double *out) {
  if (decimal < -MOST_POWER || decimal > MOST_POWER) return false;
  const power p = powers[MOST_POWER + decimal];
  const int zeros = __builtin_clzll(whole);
  const wide product = high_product(p, whole << zeros);
  const int top = 126 + (int)(product >> 127);
  const int biased = top + 64 + p.exponent - zeros + BIAS;
  uint64_t mantissa = 0;
  if (biased <= 0 || biased >= NOT_FINITE - 1 || !round_off(product, top - FRACTION_BITS, &mantissa)) return false;
  const uint64_t bits = ((uint64_t)(biased - 1) << FRACTION_BITS) + mantissa; /* Its leading bit adds the 1 again. */
  memcpy(out, &bits, sizeof bits);
  return true;
}

/* Appends digits to *whole, and returns where they end. Clears *fits if they are too many. */
static const char *read_digits(const char *text, uint64_t *whole, bool *fits) {
  uint64_t value = *whole;
  for (; *text >= '0' && *text <= '9' && value < UINT64_MAX / 100; text++) value = 10 * value + (uint64_t)(*text - '0');
  *fits &= !(*text >= '0' && *text <= '9');
  *whole = value;
  return text;
}

double decimal_read(const char *text, char **end) {
  pthread_once(&tabulated, tabulate);
  const bool negative = *text == '-';
  bool sure = true;
  uint64_t whole = 0, exponent = 0;
  int64_t decimal = 0;
  const char *first = text + (negative || *text == '+');
  const char *next = read_digits(first, &whole, &sure);
  sure &= next > first;
  if (*next == '.') {
    const char *fraction = next + 1;
    next = read_digits(fraction, &whole, &sure);
    decimal = fraction - next;
  }
  if (*next == 'e' || *next == 'E') {
    const char *digits = next + 1 + (next[1] == '-' || next[1] == '+');
    next = read_digits(digits, &exponent, &sure);
    sure &= next > digits;
    decimal += digits[-1] == '-' ? -(int64_t)exponent : (int64_t)exponent;
  }
  sure &= *next != 'x' && *next != 'X'; /* It may be hexadecimal. */
  double value = 0;
  if (!sure || (whole > 0 && !to_binary(whole, decimal, &value))) return strtod(text, end);
  *end = (char *)next;
  return negative ? -value : value;
}
