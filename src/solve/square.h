/* Reduces a square matrix to upper bidiagonal form: A = U·B·Vᵀ. */
#ifndef RS_SOLVE_SQUARE_H
#define RS_SOLVE_SQUARE_H

#include "base/fault.h"
#include "solve/matrix.h"

typedef struct {
    rs_matrix a; /* the caller fills it in; afterwards it holds V */
    double *tau;
} rs_square;

bool rs_square_create(rs_square *square, int64_t order);
void rs_square_release(rs_square *square);

/* Writes B's diagonal to `d` and the one above to `e`, and turns `c` into Uᵀ·c. */
rs_fault rs_square_reduce(rs_square *square, double *d, double *e, rs_matrix c);

/* x = V·x */
rs_fault rs_square_expand(const rs_square *square, rs_matrix x);

/* The most memory that these calls hold, in doubles. */
double rs_square_doubles(int64_t order);

#endif
