/* Prints the GB/s, read plus written, of copies within the card's memory.
 * Exits with 0 if it could time them, 1 if not, and 2 for a wrong command line. */
#include "base/clock.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <tensorgen/cuda.h>

enum { COPIES_PER_WAIT = 8 };

static bool copy_for(double seconds, char *memory, size_t bytes, double *rate, tg_error *err) {
  const double start = clock_seconds();
  double moved = 0;
  do {
    for (int i = 0; i < COPIES_PER_WAIT; i++) {
      if (!TG_CUDA(cudaMemcpyAsync(memory + bytes, memory, bytes, cudaMemcpyDeviceToDevice, NULL), err)) return false;
      moved += 2 * (double)bytes;
    }
    if (!TG_CUDA(cudaStreamSynchronize(NULL), err)) return false;
  } while (clock_seconds() - start < seconds);
  *rate = moved / (clock_seconds() - start);
  return true;
}

int main(int argc, char **argv) {
  const long mebibytes = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
  if (mebibytes < 1 || mebibytes > 1 << 20) {
    fprintf(stderr, "usage: bandwidth MEBIBYTES SECONDS\n");
    return 2;
  }
  const size_t bytes = (size_t)mebibytes << 20;
  tg_error err;
  void *memory = NULL;
  double rate = 0;
  const bool ok = TG_CUDA(cudaMalloc(&memory, 2 * bytes), &err) &&
                  TG_CUDA(cudaMemsetAsync(memory, 0x5a, bytes, NULL), &err) &&
                  copy_for(0, memory, bytes, &rate, &err) &&
                  copy_for(strtod(argv[2], NULL), memory, bytes, &rate, &err) && TG_CUDA(cudaFree(memory), &err);
  if (ok) printf("%.4g\n", rate / 1e9);
  if (!ok) fprintf(stderr, "%s\n", err.message);
  return !ok;
}
