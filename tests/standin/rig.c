#include "rig.h"

#include <criterion/redirect.h>

struct rig rig;

void add(tg_launch launch) { *my_value(launch) += 1 + launch.stage; }
void triple(tg_launch launch) { *my_value(launch) *= 3; }

void rig_upload(void *to, const void *from, size_t bytes) {
  OK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, rig.stream));
  OK(cudaStreamSynchronize(rig.stream));
}

void rig_up(void) {
  cr_redirect_stderr();
  standin.reverse = false;
  OK(cudaStreamCreateWithFlags(&rig.stream, cudaStreamNonBlocking));
  OK(cudaStreamCreateWithFlags(&rig.other, cudaStreamNonBlocking));
  OK(cudaEventCreateWithFlags(&rig.event, cudaEventDisableTiming));
  OK(cudaMalloc((void **)&rig.device, BYTES));
  OK(cudaMalloc((void **)&rig.table, sizeof *rig.table));
  OK(cudaMalloc((void **)&rig.segment, sizeof *rig.segment));
  OK(cudaMallocHost((void **)&rig.pinned, BYTES));
  for (int i = 0; i < COUNT; i++) rig.pinned[i] = i;
  rig_upload(rig.device, rig.pinned, BYTES);
  rig_upload(rig.table, &rig.device, sizeof rig.device);
  rig_upload(rig.segment, &(tg_segment){BLOCKS, rig.table, 0}, sizeof(tg_segment));
  rig.launch.segments = rig.segment;
  standin_count = (standin_counts){0};
}

cudaError_t rig_launch(void (*kernel)(tg_launch), cudaStream_t stream) {
  return cudaLaunchKernel((const void *)kernel, (dim3){BLOCKS, 1, 1}, (dim3){THREADS, 1, 1}, (void *[]){&rig.launch},
                          THREADS * sizeof(double), stream);
}

cudaError_t rig_run(void (*kernel)(tg_launch)) {
  OK(rig_launch(kernel, rig.stream));
  return cudaStreamSynchronize(rig.stream);
}

double rig_value(int i) {
  double value = 0;
  OK(cudaMemcpyAsync(&value, rig.device + i, sizeof value, cudaMemcpyDeviceToHost, rig.stream));
  return value;
}
