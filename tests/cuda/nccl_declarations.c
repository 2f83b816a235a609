/* Compiles only if our declarations of NCCL agree with its own header. */
#include <nccl.h>

#include "nccl_calls.h"

_Static_assert((int)ncclSuccess == NCCL_SUCCESS && (int)ncclUint8 == NCCL_BYTES, "a constant differs");
_Static_assert(sizeof(ncclUniqueId) == NCCL_ID_SIZE && _Alignof(ncclUniqueId) == 1, "the id differs");
_Static_assert(__builtin_types_compatible_p(ncclResult_t, unsigned) &&
                   __builtin_types_compatible_p(ncclDataType_t, unsigned) &&
                   __builtin_types_compatible_p(ncclComm_t, struct ncclComm *),
               "a type differs");
