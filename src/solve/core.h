/* What every solver reduces a problem to: min ‖B·x - c‖ with B upper bidiagonal. B has the singular
 * values of H, and each cut-off and ridge is a cheap filter on it. */
#ifndef RS_SOLVE_CORE_H
#define RS_SOLVE_CORE_H

#include "solve/bidiagonal_svd.h"
#include "solve/truncation.h"
#include "team/team.h"

typedef struct {
    int64_t rhs;  /* the column of Y */
    int64_t kept; /* leading singular values, all positive */
    double ridge;
} rs_filter;

typedef struct {
    int64_t order;
    double *d, *e; /* the solver fills in these and `c` */
    rs_matrix c;
    bool diagonal; /* the solver went all the way: `d` is the spectrum, descending */

    double *values; /* the singular values, descending */
    bool exact;     /* each has full relative accuracy */
    rs_truncation cut;
    int64_t cut_kept; /* what `cut` was last designed for */

    rs_bidiagonal_svd svd; /* made only where there is no other way */
    int64_t *position;     /* of each of `values` in svd.values */
    rs_matrix projected;
} rs_core;

bool rs_core_create(rs_core *core, int64_t order, int64_t rhs);
void rs_core_release(rs_core *core);

/* Gives every member the first one's B and `c`. Collective. */
void rs_core_share(rs_core *core, const rs_team *team);

/* Finds `values`. */
rs_fault rs_core_analyse(rs_core *core);

/* Column j of x (order rows) becomes the solution under filter j. */
rs_fault rs_core_solve(rs_core *core, const rs_filter *filters, rs_matrix x);

/* For singular values number first, first + step …, one for each column of x: the right vector over
 * the value, the row of Uᵀ·c, and the value, as the SVD that gives the vectors has it. */
rs_fault rs_core_vectors(rs_core *core, int64_t first, int64_t step, rs_matrix x, rs_matrix c,
                         double *values);

/* The most memory that a core holds, in doubles. */
double rs_core_doubles(int64_t order, int64_t rhs);

#endif
