#include "earth/value.h"

#include "config/keys.h"
#include "formulas/formula.h"
#include "mesh/geometry.h"

#include <math.h>

status value_read(const node *given, value_field *out, error *err) {
  *out = (value_field){.given = given};
  return given->type == KEY_TEXT ? formula_compile(given->text, &out->formula, err) : OK;
}

status value_at(const value_field *v, int32_t group, const double position[3], double *out, error *err) {
  (void)group;
  *out = v->given->number;
  const status st = v->formula != NULL ? script_run(v->formula, position, out, err) : OK;
  if (st == BAD_INPUT) return refuse(err, v->given, "at " POINT_FORMAT ": %s", POINT_VALUES(position), err->message);
  if (st != OK || !isnan(*out)) return st;
  return refuse(err, v->given,
                "is not a number at " POINT_FORMAT "; look for 0 / 0, or the root or the log of a negative number",
                POINT_VALUES(position));
}

void value_free(value_field *v) { script_destroy(v->formula); }
