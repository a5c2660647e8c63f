/* Reduces a team's square matrix to upper bidiagonal form: A = U·B·Vᵀ. Both calls are collective.
 */
#ifndef RS_SOLVE_TEAM_SQUARE_H
#define RS_SOLVE_TEAM_SQUARE_H

#include "solve/core.h"
#include "solve/spread.h"

typedef struct {
    rs_spread a; /* the caller's; afterwards it holds V */
    double *tau;
} rs_team_square;

/* Gives every member's core B, and Uᵀ·c. Spoils `c`. */
rs_fault rs_team_square_reduce(rs_team_square *square, rs_spread a, rs_spread c, rs_core *core);
void rs_team_square_release(rs_team_square *square);

/* x = x·Vᵀ, for solutions held as rows: pdormbr refuses them as columns. */
void rs_team_square_expand(const rs_team_square *square, rs_spread x);

#endif
