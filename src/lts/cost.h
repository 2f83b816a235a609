/* The fixed model by which `auto` compares clusterings. Private to this module. */
#pragma once

#include "lts/ladder.h"

/* The mean cost of a tick, in elastic updates, with the ladder shifted and cut into `count` clusters. The last
 * cluster takes all cells above it. */
double cost_per_tick(const ladder *l, int shift, int count, double tick_cost);
