/* How a source unfolds in time: a function of unit area. */
#pragma once

typedef enum time_function_kind { TIME_GAUSSIAN } time_function_kind;

typedef struct time_function {
  time_function_kind kind;
  double center, sigma;
} time_function;

/* The function's integral up to a time, which goes from 0 to 1. */
double time_function_released(const time_function *f, double time);
