#include "cuda_runtime_api.h"

const char *standin_nccl_library = NCCL_STANDIN;
