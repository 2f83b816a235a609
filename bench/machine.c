/* Measures the roofs of the roofline on OpenMP's threads, and prints them as JSON.
 * Each is the best of several tries. */
#include "base/alloc.h"
#include "base/clock.h"

#include <omp.h>
#include <stdio.h>

#if defined(__AVX512F__)
enum { VECTOR_BYTES = 64 };
#elif defined(__AVX__)
enum { VECTOR_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16 };
#endif

/* Enough chains to hide the latency of a multiply-add, and enough streams to keep the prefetchers busy. */
enum { CHAINS = 12, STREAMS = 8, ROUNDS = 10000000, TRIES = 7 };

typedef double vector __attribute__((vector_size(VECTOR_BYTES)));
enum { LANES = sizeof(vector) / sizeof(double) };

static const size_t bytes_per_thread = (size_t)512 << 20;

/* The compiler cannot see through these, so it has to do the work. */
static volatile double half = 0.5;
static _Thread_local volatile vector result;

/* Each test is one thread's work on its own memory, and returns the flops or bytes of it. */
typedef double test(vector *memory, size_t count);

static double multiply_and_add(vector *memory, size_t count) {
  (void)count;
  const vector factor = (vector){0} + half;
  vector chain[CHAINS];
  for (int c = 0; c < CHAINS; c++) chain[c] = memory[c];
  for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
    for (int c = 0; c < CHAINS; c++) chain[c] = chain[c] * factor + factor;
  }
  for (int c = 0; c < CHAINS; c++) result = chain[c];
  return 2.0 * LANES * CHAINS * ROUNDS;
}

/* Streams a power of 2 apart would fight over the same sets of the cache. */
static size_t stream_length(size_t count) { return count / STREAMS - 67; }

static double read_only(vector *memory, size_t count) {
  const size_t length = stream_length(count);
  vector sum[STREAMS] = {{0}};
  for (size_t i = 0; i < length; i++) {
#pragma GCC unroll 8
    for (size_t s = 0; s < STREAMS; s++) sum[s] += memory[s * length + i];
  }
  for (size_t s = 0; s < STREAMS; s++) result = sum[s];
  return (double)(STREAMS * length * sizeof *memory);
}

/* Each byte crosses twice, as those of the solution do. */
static double read_and_write(vector *memory, size_t count) {
  const size_t length = stream_length(count);
  const double step = half;
  for (size_t i = 0; i < length; i++) {
#pragma GCC unroll 8
    for (size_t s = 0; s < STREAMS; s++) memory[s * length + i] += step;
  }
  return (double)(2 * length * STREAMS * sizeof *memory);
}

static double best_rate(test *work, vector *memory) {
  const size_t count = bytes_per_thread / sizeof *memory;
  double best = 0;
  for (int attempt = 0; attempt < TRIES; attempt++) {
    double amount = 0;
    const double start = clock_seconds();
#pragma omp parallel reduction(+ : amount)
    amount += work(memory + (size_t)omp_get_thread_num() * count, count);
    const double rate = amount / (clock_seconds() - start);
    if (rate > best) best = rate;
  }
  return best;
}

int main(void) {
  const int threads = omp_get_max_threads();
  const size_t bytes = (size_t)threads * bytes_per_thread;
  vector *memory = alloc_pages(bytes);
  if (memory == NULL) {
    fprintf(stderr, "bench-machine: no room for %zu bytes\n", bytes);
    return 1;
  }
  /* Writing comes first: pages that were never written all share one page of zeros. */
  const double updating = best_rate(read_and_write, memory);
  const double reading = best_rate(read_only, memory);
  const double flops = best_rate(multiply_and_add, memory);
  printf("{\"threads\": %d, \"double_flops\": %.6g, \"read_bytes\": %.6g, \"read_write_bytes\": %.6g}\n", threads,
         flops, reading, updating);
  alloc_pages_free(memory, bytes);
  return 0;
}
