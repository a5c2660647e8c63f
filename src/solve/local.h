/* The memory of the solvers that run on one rank, for the planner. */
#ifndef RS_SOLVE_LOCAL_H
#define RS_SOLVE_LOCAL_H

#include <stdbool.h>
#include <stdint.h>

/* Upper bounds, in doubles, without the core. */
double rs_local_doubles(int64_t rows, int64_t columns, int64_t rhs, int64_t slab_rows,
                        bool one_slab);
double rs_reference_doubles(int64_t rows, int64_t columns, int64_t rhs);

#endif
