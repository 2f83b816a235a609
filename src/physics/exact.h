/* Solutions of the equations in a uniform, boundless medium: initial fields, and what must become of them. */
#pragma once

#include "physics/attenuation.h"
#include "solver/solver.h"

/* In an anisotropic solid, SH is the S wave that moves more nearly level and across its path, and SV is the other. */
typedef enum exact_wave_kind { EXACT_P, EXACT_SV, EXACT_SH } exact_wave_kind;

/* At t = 0 its velocity is amplitude * cos(wave_vector . x + phase), along its polarization. A fluid has no S waves. */
typedef struct exact_wave {
  exact_wave_kind kind;
  double wave_vector[3], amplitude, phase;
} exact_wave;

/* At t = 0 a pressure of pressure * exp(-r^2 / (2 sigma^2)), at rest. Later it is exact only without Q or anisotropy.
 */
typedef struct exact_pulse {
  double center[3], sigma, pressure;
} exact_pulse;

enum { MAX_EXACT_WAVES = 16 };

/* A wave in one material: the real part of these times exp(i (frequency t - wave_vector . x)). */
typedef struct exact_mode {
  double _Complex frequency, values[COMPONENTS], memory[MAX_MECHANISMS][STRESSES];
} exact_mode;

/* The sum of some waves and a pulse. Each cell has what a medium of its own material would have. */
typedef struct exact_solution {
  int wave_count;
  exact_wave waves[MAX_EXACT_WAVES];
  exact_pulse pulse; /* A pressure of 0 is none. */
  double time;

  /* What exact_prepare sets. */
  const problem *problem;
  bool is_uniform;
  exact_mode modes[MAX_EXACT_WAVES];
} exact_solution;

/* Collective. Borrows the problem, and finds whether all cells of all ranks have one material. */
void exact_prepare(exact_solution *e, const problem *p);

/* Both borrow `e`, and follow its `time`. The second has the stress that each mechanism has taken. */
field exact_field(const exact_solution *e);
field exact_memory_field(const exact_solution *e);

/* Collective. Starts a solver from it, with the memory of the mechanisms. */
status exact_start(const exact_solution *e, solver *s, error *err);
