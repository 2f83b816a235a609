/* The equations, face laws and terms of seissolc. */
#pragma once

#include "physics/material.h"

extern const physics wave_physics;
