/* The leave-one-out error, from the leverage of each training row. */
#ifndef RS_FIT_LOO_H
#define RS_FIT_LOO_H

#include "fit/evaluate.h"
#include "solve/solver.h"

/* Sets rmse_loo for solutions at the width last decomposed. Each has a filter for every output.
 * Collective. */
rs_fault rs_loo(rs_setup *setup, rs_solver *solver, rs_solution *solutions,
                const rs_filter *filters, int64_t count);

/* The most memory that it holds, in doubles, for solutions with so many outputs between them. */
double rs_loo_doubles(int64_t width, int64_t order, int64_t rhs, int64_t outputs, int ranks);

#endif
