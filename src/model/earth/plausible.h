/* Tells a material that cannot exist, or whose numbers are in other units than SI. */
#pragma once

#include "grids/labels.h"
#include "physics/material.h"

typedef enum verdict { PLAUSIBLE, SCALED, WRONG_UNIT, UNPHYSICAL } verdict;

typedef struct finding {
  verdict verdict;
  meaning quantity; /* The one to blame. */
  char text[240];   /* Not set if the material is plausible. */
} finding;

/* `by_moduli` says in which terms to speak. If `may_be_scaled`, a material whose density and speeds are all near 1 is
 * taken to be so on purpose. */
verdict material_judge(const material *m, bool by_moduli, bool may_be_scaled, finding *out);

/* Whether it is faster than any real one. */
bool material_is_too_fast(const material *m);

/* The qp at which the bulk modulus loses no energy. With a higher one it would gain some. INFINITY without a qs. */
double material_most_qp(const material *m);
