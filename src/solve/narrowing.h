/* The LQ factorisation of a staircase's leading columns, B = L·Pᵀ with L square, which is updated
 * from one width to the next. It starts zeroed. */
#ifndef RS_SOLVE_NARROWING_H
#define RS_SOLVE_NARROWING_H

#include "solve/staircase.h"

typedef struct {
    rs_matrix r; /* Lᵀ */
    struct rs_update *updates;
    int64_t count, capacity;
    int64_t width; /* taken in so far */
} rs_narrowing;

/* Takes in the columns up to `width`. After a fault it goes on where it was. */
rs_fault rs_narrowing_extend(rs_narrowing *narrowing, const rs_staircase *stairs, int64_t width);

/* Writes L to a square matrix of its order. */
void rs_narrowing_copy(const rs_narrowing *narrowing, rs_matrix l);

/* beta = P·x, where x is its first `order` rows. */
rs_fault rs_narrowing_expand(const rs_narrowing *narrowing, int64_t order, rs_matrix beta);

void rs_narrowing_release(rs_narrowing *narrowing);

/* The most memory that it holds, in doubles, when it is extended to so many widths. */
double rs_narrowing_doubles(int64_t order, int64_t columns, int64_t widths);

#endif
