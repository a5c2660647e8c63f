/* The solvers that run on one rank: their memory, for the planner, and the state of the tuned one.
 */
#ifndef RS_SOLVE_LOCAL_H
#define RS_SOLVE_LOCAL_H

#include "solve/narrowing.h"
#include "solve/square.h"

typedef struct {
    rs_staircase stairs;
    rs_narrowing narrowing;
    rs_square square;
} rs_local;

/* Opens rs_method_local with a limit on the rows of its staircase. */
bool rs_local_create(rs_local *local, const rs_problem *problem, int64_t most_rank);

/* Frees what the widths of the last height have left. */
void rs_local_forget_height(rs_local *local);

/* Upper bounds, in doubles, without the core. */
double rs_local_doubles(const rs_sizes *sizes, int64_t most_rank);
double rs_reference_doubles(int64_t rows, int64_t columns, int64_t rhs);

#endif
