#include "base/memory.h"

#include <string.h>

void *rs_alloc(int64_t count, size_t size)
{
    return count < 0 ? NULL : calloc(count ? count : 1, size);
}

double *rs_alloc_doubles(int64_t rows, int64_t columns)
{
    int64_t count;
    if (rows < 0 || columns < 0 || __builtin_mul_overflow(rows, columns, &count)) return NULL;
    if (count > INT64_MAX / 16) return NULL;
    void *block = NULL;
    return posix_memalign(&block, 64, rs_max(count, 1) * sizeof(double)) == 0 ? block : NULL;
}

bool rs_reserve(void *items, int64_t *capacity, int64_t needed, size_t size)
{
    if (needed <= *capacity) return true;
    void *block;
    memcpy(&block, items, sizeof block);
    int64_t grown = rs_max(rs_max(needed, 2 * *capacity), 8);
    block = reallocarray(block, grown, size);
    if (!block) return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
