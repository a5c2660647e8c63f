#include "solve/square.h"

#include "solve/fortran.h"

enum { BLOCK = 64, FEW_COLUMNS = 8 };

bool rs_square_create(rs_square *square, int64_t order)
{
    *square = (rs_square){rs_matrix_alloc(order, order), rs_alloc_doubles(order, 2)};
    return square->a.values && square->tau;
}

void rs_square_release(rs_square *square)
{
    free(square->a.values);
    free(square->tau);
    *square = (rs_square){0};
}

/* Given the least workspace, LAPACK applies reflectors singly, which is faster for few columns. */
static rs_fault apply(const rs_square *square, flag factor, flag op, const double *tau, rs_matrix c)
{
    int64_t size = c.columns <= FEW_COLUMNS ? c.columns : BLOCK * (c.columns + BLOCK + 1);
    double *work = rs_alloc_doubles(size, 1);
    if (!work) return RS_FAULT_NO_MEMORY;
    int info;
    dormbr_(factor, "L", op, INT(c.rows), INT(c.columns), INT(c.rows), square->a.values,
            INT(square->a.ld), tau, c.values, INT(c.ld), work, INT(size), &info, 1, 1, 1);
    free(work);
    return RS_FAULT_NONE;
}

rs_fault rs_square_reduce(rs_square *square, double *d, double *e, rs_matrix c)
{
    int64_t n = square->a.rows, size = 2 * n * BLOCK;
    double *work = rs_alloc_doubles(size, 1);
    if (!work) return RS_FAULT_NO_MEMORY;
    int info;
    dgebrd_(INT(n), INT(n), square->a.values, INT(square->a.ld), d, e, square->tau, square->tau + n,
            work, INT(size), &info);
    free(work);
    return apply(square, "Q", "T", square->tau, c);
}

rs_fault rs_square_expand(const rs_square *square, rs_matrix x)
{
    return apply(square, "P", "N", square->tau + square->a.rows, x);
}

double rs_square_doubles(int64_t order)
{
    return (double)order * (double)(order + 2 * (int64_t)BLOCK + 18);
}
