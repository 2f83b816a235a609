#include "physics/series.h"

enum { ARGUMENTS = 5 };

series_kernel series_kernel_of(const tg_program *points) {
  const tg_kernel *k = tg_find_kernel(points, "sample");
  return (series_kernel){.kernel = k,
                         .series = tg_find_argument(k, "series"),
                         .share = tg_find_argument(k, "share"),
                         .values = tg_find_argument(k, "values"),
                         .rate = tg_find_argument(k, "rate"),
                         .integral = tg_find_argument(k, "integral")};
}

series_value series_evaluate(const series_kernel *k, const double *series, double share) {
  series_value v;
  void *arguments[ARGUMENTS] = {0};
  arguments[k->series] = (void *)series;
  arguments[k->share] = &share;
  arguments[k->values] = v.values;
  arguments[k->rate] = v.rate;
  arguments[k->integral] = v.integral;
  k->kernel->run(arguments, 0, 1);
  return v;
}
