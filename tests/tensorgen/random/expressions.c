/* Random expressions. */
#include "draw.h"

enum { MAX_FACTORS = 14 };

void open_loops(drawing *d, const indices *set) {
  for (int i = 0; i < set->count; i++) {
    fprintf(d->c, "  for (int i%d = 0; i%d < %d; i%d++)\n", set->at[i], set->at[i], d->extent[set->at[i]], set->at[i]);
  }
  fputs("  {\n", d->c);
}

static int new_variable(drawing *d, const char *value) {
  fprintf(d->c, "  number v%d = %s;\n", d->variables, value);
  return d->variables++;
}

static int put_access(drawing *d, access a) {
  fputs(a.tg, d->tg);
  return new_variable(d, a.c);
}

static int put_number(drawing *d, double value) {
  fprintf(d->tg, "%g", value);
  fprintf(d->c, "  number v%d = exact(%g);\n", d->variables, value);
  return d->variables++;
}

static void fold(drawing *d, const char *function, int into, int other) {
  fprintf(d->c, "  v%d = %s(v%d, v%d);\n", into, function, into, other);
}

static bool give(indices *to, int index) {
  for (int i = 0; i < to->count; i++) {
    if (to->at[i] == index) return false;
  }
  if (to->count == MAX_RANK) return false;
  to->at[to->count++] = index;
  return true;
}

/* Shares the indices among the parts, so that each is in at least one. A part broadcasts along the others. */
static void deal(drawing *d, const indices *set, int percent, indices *parts, int count) {
  for (int i = 0; i < set->count; i++) {
    const int surely = below(d, count);
    for (int p = 0; p < count; p++) {
      if (p == surely || chance(d, percent)) give(&parts[p], set->at[i]);
    }
  }
}

/* The extent of one more loop that the budget allows, or 0. */
static int affordable_extent(drawing *d, int budget) {
  const int extent = some_extent(d);
  return extent <= budget && d->index_count < MAX_INDICES ? extent : 0;
}

/* Gives new indices to two or more factors each. */
static indices deal_summed(drawing *d, indices *factors, int count, int *budget) {
  indices summed = {0};
  for (int tries = count < 2 ? 0 : below(d, count + 1); tries > 0; tries--) {
    const int a = below(d, count), b = (a + 1 + below(d, count - 1)) % count, extent = affordable_extent(d, *budget);
    if (extent == 0 || factors[a].count == MAX_RANK || factors[b].count == MAX_RANK) continue;
    const int index = summed.at[summed.count++] = new_index(d, extent);
    give(&factors[a], index);
    give(&factors[b], index);
    if (chance(d, 15)) give(&factors[below(d, count)], index);
    *budget /= extent;
  }
  return summed;
}

static int draw_product(drawing *d, const indices *set, int depth, int budget, bool through_entry) {
  static const double scales[] = {-1, 2, 0.5, -0.375, 3, -1, 1.25, 0};
  const int count = chance(d, 4) ? 9 + below(d, MAX_FACTORS - 8) : chance(d, 65) ? 2 : 1 + below(d, 5);
  indices factors[MAX_FACTORS] = {0};
  deal(d, set, count > 5 ? 5 : 20, factors, count);
  const indices summed = deal_summed(d, factors, count, &budget);
  const int total = new_variable(d, "exact(0)"), record = through_entry ? below(d, count) : NONE;
  open_loops(d, &summed);
  const int product = new_variable(d, "exact(1)");
  if (chance(d, 30)) {
    fold(d, "times", product, put_number(d, scales[below(d, chance(d, 90) ? 7 : 8)]));
    fputs(" * ", d->tg);
  }
  for (int i = 0; i < count; i++) {
    if (i > 0) fputs(" * ", d->tg);
    const int deeper = count <= 5 && chance(d, 25) ? depth - 1 : 0;
    fold(d, "times", product,
         i == record ? put_access(d, draw_record(d, &factors[i]))
                     : draw_expression(d, &factors[i], deeper, budget / 2));
  }
  if (chance(d, 5)) {
    fputs(" / 4", d->tg);
    fold(d, "times", product, new_variable(d, "exact(0.25)"));
  }
  fold(d, "plus", total, product);
  fputs("  }\n", d->c);
  return total;
}

static int draw_sum(drawing *d, const indices *set, int depth, int budget) {
  indices terms[4] = {0};
  const int count = 2 + below(d, chance(d, 70) ? 1 : 3), total = new_variable(d, "exact(0)");
  deal(d, set, 80, terms, count);
  fputs("(", d->tg);
  for (int i = 0; i < count; i++) {
    const bool negative = chance(d, i == 0 ? 10 : 40);
    fputs(negative ? " - " : i > 0 ? " + " : "", d->tg);
    const bool number = terms[i].count == 0 && chance(d, 30);
    fold(d, negative ? "minus" : "plus", total,
         number ? put_number(d, 0.75) : draw_expression(d, &terms[i], depth - 1, budget / 2));
  }
  fputs(")", d->tg);
  return total;
}

/* The arguments are kept where a function is smooth. A function with a jump gets only inputs, which are exact. */
static int draw_function(drawing *d, const indices *set, int depth, int budget) {
  static const struct {
    const char *c, *before, *between, *after;
    bool jumps;
  } functions[] = {
      {"of_abs", "abs(", NULL, ")", false},
      {"of_sin", "sin(", NULL, ")", false},
      {"of_cos", "cos(", NULL, ")", false},
      {"of_tanh", "tanh(", NULL, ")", false},
      {"of_sqrt", "sqrt(1 + abs(", NULL, "))", false},
      {"of_log", "log(1 + abs(", NULL, "))", false},
      {"of_exp", "exp(-abs(", NULL, "))", false},
      {"of_finite", "finite(", NULL, ")", false},
      {"of_floor", "floor(4 * ", NULL, ")", true},
      {"larger", "max(", ", ", ")", false},
      {"smaller", "min(", ", ", ")", false},
      {"of_divide", "((", ") / (1 + abs(", ")))", false},
      {"of_pow", "((2 + sin(", ")) ^ cos(", "))", false},
      {"of_less", "(", " < ", ")", true},
      {"of_greater", "(", " > ", ")", true},
  };
  const int f = below(d, sizeof functions / sizeof *functions), count = functions[f].between == NULL ? 1 : 2;
  indices arguments[2] = {0};
  int value[2] = {0};
  deal(d, set, 70, arguments, count);
  for (int i = 0; i < count; i++) {
    fputs(i == 0 ? functions[f].before : functions[f].between, d->tg);
    value[i] = i == 1 && arguments[i].count == 0 && chance(d, 50) ? put_number(d, 0.5 * below(d, 2))
               : functions[f].jumps                               ? put_access(d, draw_input(d, &arguments[i]))
                                    : draw_expression(d, &arguments[i], depth - 1, budget / 2);
  }
  fputs(functions[f].after, d->tg);
  if (count == 2) fold(d, functions[f].c, value[0], value[1]);
  if (count == 1) fprintf(d->c, "  v%d = %s(v%d);\n", value[0], functions[f].c, value[0]);
  return value[0];
}

/* Writes the start of a reduction, up to its operand. Returns the function that folds it into `total`. */
static const char *open_reduction(drawing *d, const indices *bound, int *total) {
  static const char *const kinds[][3] = {
      {"sum", "plus", "exact(0)"}, {"max", "larger", "lowest()"}, {"min", "smaller", "highest()"}};
  const char *const *kind = kinds[chance(d, 50) ? 0 : 1 + below(d, 2)];
  fputs(kind[0], d->tg);
  for (int i = 0; i < bound->count; i++) fprintf(d->tg, "%si%d", i == 0 ? "[" : ", ", bound->at[i]);
  fputs("](", d->tg);
  *total = new_variable(d, kind[2]);
  open_loops(d, bound);
  return kind[1];
}

static int close_reduction(drawing *d, const char *function, int total, int value) {
  fold(d, function, total, value);
  fputs("  }\n", d->c);
  fputs(")", d->tg);
  return total;
}

static int draw_reduction(drawing *d, const indices *set, int depth, int budget) {
  indices inside = *set, bound = {0};
  for (int tries = 1 + below(d, 2); tries > 0 && inside.count < MAX_RANK; tries--) {
    const int extent = affordable_extent(d, budget);
    if (extent == 0) continue;
    /* Now and then the name hides one from outside. */
    int index = d->index_count > 0 && chance(d, 20) ? below(d, d->index_count) : NONE;
    if (index == NONE || d->extent[index] > extent || !give(&inside, index))
      give(&inside, index = new_index(d, extent));
    bound.at[bound.count++] = index;
    budget /= extent;
  }
  if (bound.count == 0) return put_access(d, draw_operand(d, set));
  int total = 0;
  const char *function = open_reduction(d, &bound, &total);
  return close_reduction(d, function, total, draw_expression(d, &inside, depth - 1, budget));
}

int draw_expression(drawing *d, const indices *set, int depth, int budget) {
  const int choice = depth <= 0 ? 0 : below(d, 100);
  if (choice < 12) return put_access(d, draw_operand(d, set));
  if (choice < 60) return draw_product(d, set, depth, budget, false);
  if (choice < 80) return draw_sum(d, set, depth, budget);
  return (choice < 91 ? draw_function : draw_reduction)(d, set, depth, budget);
}

int draw_entry_term(drawing *d, const indices *set, int budget) { return draw_product(d, set, 2, budget, true); }

int draw_large_term(drawing *d, const indices *set) {
  indices first = *set, bound = {0};
  while (first.count < 2) first.at[first.count++] = bound.at[bound.count++] = new_index(d, LARGE_EXTENT + below(d, 4));
  int total = 0;
  const char *function = open_reduction(d, &bound, &total);
  const int product = put_access(d, draw_operand(d, &first));
  fputs(" * ", d->tg);
  fold(d, "times", product, draw_expression(d, &bound, bound.count == 1, 2));
  return close_reduction(d, function, total, product);
}
