/* The fixed model by which `auto` compares clusterings. */
#pragma once

#include "lts/ladder.h"

/* The mean cost of a tick, in elastic updates, with the ladder shifted and cut into `count` clusters. The last
 * cluster takes all cells above it. */
double cost_per_tick(const ladder *l, int shift, int count, double tick_cost);

/* The share of a cell's update that each face with a finer neighbour adds. */
double cost_of_border(int rate);
