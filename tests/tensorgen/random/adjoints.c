/* Random `adjoint` statements. Some ask for a value that cannot be worked out again, so the compiler is asked whether
 * it takes each. It has no part in the answers. */
#include "draw.h"
#include "refusal.h"

#include <stdlib.h>

static const char *some_mode(drawing *d, const tensor *t) {
  static const char *const of_input[] = {"write", "increment", "increment", "readwrite"};
  if (t->used == READ) return of_input[below(d, 4)];
  return (t->used == INCREMENT || is_only_written(t)) && chance(d, 60) ? "read" : "readwrite";
}

static void put_statement(drawing *d, int percent, FILE *out) {
  const char *separator = "";
  fputs("  adjoint run_back(", out);
  for (int i = d->tensor_count - 1; i >= 0; i--) {
    const tensor *t = &d->tensors[i];
    if ((t->storage != BATCHED && t->storage != POOL) || t->passive) continue;
    if (separator[0] != '\0' && !chance(d, percent)) continue;
    fprintf(out, "%s%s t%d", separator, t->tape && separator[0] != '\0' ? "tape" : some_mode(d, t), i);
    separator = "; ";
  }
  fputs(") of run;\n", out);
}

void draw_adjoint(drawing *d, const char *module, FILE *out) {
  bool done = false;
  for (int percent = chance(d, 50) ? 100 : 80; !done; percent -= 2) {
    buffer whole;
    FILE *stream = open_buffer(&whole);
    fputs(module, stream);
    put_statement(d, percent, stream);
    fputs("}\n\n", stream);
    fclose(stream);
    done = percent == 0 || !asks_too_much(whole.text);
    if (done) fputs(whole.text, out);
    free(whole.text);
  }
}
