#include "config/phrases.h"

#include <math.h>

/* A long power of ten is written as one. */
static void say_bound(phrase *p, const char *word, double bound) {
  const double power = round(log10(fabs(bound)));
  if (bound != 0 && fabs(power) > 4 && fabs(fabs(bound) / pow(10, power) - 1) < 1e-12) {
    say(*p, " %s %s1e%.0f", word, bound < 0 ? "-" : "", power);
  } else {
    say(*p, " %s %.10g", word, bound);
  }
}

static const char *separator_before(const config_key *key, const key_choice *c) {
  if (c == key->choices) return "";
  return c[1].name == NULL ? " or " : ", ";
}

phrase key_values(const config_key *key) {
  phrase p = {""};
  for (const key_choice *c = key->choices; c != NULL && c->name != NULL; c++) {
    say(p, "%s%s", separator_before(key, c), c->name);
  }
  const key_range *r = key->range;
  if (r == NULL) return p;
  say(p, "a %snumber", key->type == KEY_INTEGER ? "whole " : "");
  if (isfinite(r->least)) say_bound(&p, r->above ? "above" : "from", r->least);
  const char *to = isfinite(r->least) ? "to" : "up to";
  if (isfinite(r->most)) say_bound(&p, r->above ? "and at most" : to, r->most);
  if (key->automatic) say(p, ", or auto");
  return p;
}

phrase key_member_names(const config_key *map) {
  phrase p = {""};
  for (const config_key *k = map->members; k->name != NULL; k++) say(p, "%s%s", p.text[0] == '\0' ? "" : ", ", k->name);
  return p;
}

phrase key_expected(const config_key *key) {
  phrase p = {""};
  if (key_is_value(key)) {
    say(p, "%s: %s; or a formula, a table, a grid or an easi file", key->about, key_values(key->shapes).text);
    return p;
  }
  for (const config_key *s = key->shapes; s != NULL && s->name != NULL; s++) {
    say(p, "%s%s", s == key->shapes ? "" : "; or ", key_expected(s).text);
  }
  if (key->type != KEY_EITHER) say(p, "%s", key->about);
  if (key->range != NULL || key->choices != NULL) say(p, ": %s", key_values(key).text);
  if (key->type == KEY_MAP) say(p, ", with keys from: %s", key_member_names(key).text);
  if (key->type == KEY_LIST && key->length > 0) {
    say(p, ", as a list of %d%s", key->length, key->item->range != NULL ? " numbers" : "");
  }
  if (key->type == KEY_LIST && key->length == 0) say(p, ", as a list with '- ' before each item");
  return p;
}
