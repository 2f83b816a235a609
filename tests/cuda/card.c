/* Names the card that the solver would use. Exits with 77 if there is none. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <tensorgen/compare.h>
#include <tensorgen/cuda.h>

int main(void) {
  tg_error err;
  struct cudaDeviceProp card;
  size_t available = 0, total = 0;
  if (!tg_cuda_engine.usable(NULL, &err) || !TG_CUDA(cudaGetDeviceProperties(&card, 0), &err) ||
      !TG_CUDA(cudaMemGetInfo(&available, &total), &err)) {
    printf("%s\n", err.message);
    return TG_EXIT_SKIPPED;
  }
  printf("%s, sm_%d%d, %d multiprocessors, %.1f of %.1f GB free\n", card.name, card.major, card.minor,
         card.multiProcessorCount, (double)available / 1e9, (double)total / 1e9);
  return 0;
}
