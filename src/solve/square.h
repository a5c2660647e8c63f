/* Reduces a square matrix to upper bidiagonal form, A = U·B·Vᵀ, on one rank or on a team.
 *
 * dgebrd and pdgebrd spend half their work in matrix-vector products. Here dgemm first reduces A to
 * a band, which holds nearly all the work, and bulge.h does the rest. */
#ifndef RS_SOLVE_SQUARE_H
#define RS_SOLVE_SQUARE_H

#include "solve/core.h"
#include "solve/problem.h"
#include "solve/spread.h"

typedef struct {
    rs_spread a;       /* the caller's; afterwards it holds the reflectors of V */
    rs_matrix factors; /* the triangular factors of those that made the band */
} rs_square;

/* Gives every member's core B, and turns its `c` into Uᵀ·c. Polls the problem for a stop. Both
 * calls are collective. */
rs_fault rs_square_reduce(rs_square *square, rs_spread a, const rs_problem *problem, rs_core *core);

/* x = V·x, where every member has all of x. */
rs_fault rs_square_expand(const rs_square *square, rs_matrix x);

void rs_square_release(rs_square *square);

/* The most memory that these calls hold beside `a`, in doubles, where `c` or `x` has so many
 * columns. */
/* With the core, which grows only once the reduction has freed its scratch. */
double rs_square_doubles(int64_t order, int64_t columns);

#endif
