/* The part of NCCL's interface that we use, so that a build needs neither its header nor its library. AMD's RCCL has
 * the same. tests/cuda/nccl_declarations.c compiles this after the real header, which must then agree with it. */
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>

#ifndef NCCL_LIBRARY
#define NCCL_LIBRARY "libnccl.so.2"
#endif

enum { NCCL_SUCCESS = 0, NCCL_BYTES = 1, NCCL_ID_SIZE = 128 };

#ifndef NCCL_H_
typedef struct ncclComm *ncclComm_t;
typedef unsigned ncclResult_t, ncclDataType_t;
typedef struct {
  char internal[NCCL_ID_SIZE];
} ncclUniqueId;
#endif

/* NOLINTBEGIN(readability-redundant-declaration): that test repeats them. */
ncclResult_t ncclGetVersion(int *version);
ncclResult_t ncclGetUniqueId(ncclUniqueId *id);
ncclResult_t ncclCommInitRank(ncclComm_t *comm, int nranks, ncclUniqueId commId, int rank);
ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *error);
ncclResult_t ncclCommAbort(ncclComm_t comm);
const char *ncclGetErrorString(ncclResult_t result);
ncclResult_t ncclGroupStart(void);
ncclResult_t ncclGroupEnd(void);
ncclResult_t ncclSend(const void *sendbuff, size_t count, ncclDataType_t datatype, int peer, ncclComm_t comm,
                      cudaStream_t stream);
ncclResult_t ncclRecv(void *recvbuff, size_t count, ncclDataType_t datatype, int peer, ncclComm_t comm,
                      cudaStream_t stream);
/* NOLINTEND(readability-redundant-declaration) */
