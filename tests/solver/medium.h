/* The materials of the tests, and Hooke's law. */
#pragma once

#include "physics/material.h"

extern const material ROCK;     /* 2600 kg/m3, 4000 m/s and 2200 m/s. */
extern const material SEDIMENT; /* 2000 kg/m3, 2400 m/s and 1000 m/s. */
extern const material WATER;    /* 1000 kg/m3 and 1500 m/s. */
extern const material AIR;      /* 1.225 kg/m3 and 340 m/s. */

double p_speed(material m);
double s_speed(material m);
double slowest_speed(material m); /* Of the waves that it carries. */

/* The two axes of each stress, and the stress of each pair of axes. */
extern const int STRESS_AXES[VX][2];
extern const int STRESS_OF[3][3];

/* The stress of a displacement gradient, or the stress rate of a velocity gradient. */
void hooke(material m, double gradient[3][3], double stress[VX]);
