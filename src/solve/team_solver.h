/* The solver for a team of two or more ranks, and its memory, for the planner. */
#ifndef RS_SOLVE_TEAM_SOLVER_H
#define RS_SOLVE_TEAM_SOLVER_H

#include "solve/solver.h"

extern const rs_method rs_method_team;

/* An upper bound on what one member holds, in doubles, without the core, which each holds whole.
 * `slab_rows` counts the rows of all members. `one_matrix`: there is one height and one width. */
double rs_team_doubles(int64_t rows, int64_t columns, int64_t rhs, int64_t slab_rows, int ranks,
                       bool one_matrix);

#endif
