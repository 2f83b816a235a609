/* Device and pinned allocations. */
#pragma once

#include "device.h"

typedef enum memory_kind { MEMORY_PAGEABLE, MEMORY_PINNED, MEMORY_DEVICE, MEMORY_FREED } memory_kind;

/* The guard pages around an allocation are of its kind. */
memory_kind memory_kind_of(const void *address);

/* The bytes from `address` to the end of its allocation: 0 if it is in none, or in a freed one. */
size_t memory_room(const void *address);

/* Device memory can be touched only from an `open` to the next `close`, which closes all of it. */
void memory_open(const void *address);
void memory_open_all(void);
void memory_close(void);

/* Fills whole words of 4 bytes. */
void memory_poison(void *start, size_t bytes);
bool memory_is_poison(const void *start, size_t bytes);
