#include "lts/cost.h"

/* A face with a finer neighbour adds these fractions of its cell's update: once, and for each slot. */
static const double BORDER_FACE = 0.06, BORDER_SLOT = 0.05;

/* The idle lanes of a cluster's last block, in updates. */
static const double IDLE_LANES = 4;

double cost_of_border(int rate) { return BORDER_FACE + BORDER_SLOT * rate; }

double cost_per_tick(const ladder *l, int shift, int count, double tick_cost) {
  double total = tick_cost, period = 1;
  int rung = 0;
  for (int cluster = 0; cluster < count && rung <= l->top; cluster++) {
    const double border = LTS_COST_UNIT * (double)l->sums[rung].border_cost;
    double step = cluster > 0 ? cost_of_border(l->rate) * border : 0;
    int64_t cells = 0;
    const int end = cluster + 1 < count ? (cluster + 1) * LADDER_RUNGS - shift : LADDER_HEIGHT;
    for (; rung < end && rung <= l->top; rung++) {
      cells += l->sums[rung].cells;
      step += LTS_COST_UNIT * (double)l->sums[rung].cost;
    }
    if (cells > 0) total += (step + IDLE_LANES) / period;
    period *= l->rate;
  }
  return total;
}
