#include "solve/team_solver.h"

#include <math.h>

#include "solve/tiling.h"

double rs_team_doubles(int64_t rows, int64_t columns, int64_t rhs, int64_t slab_rows, int ranks,
                       bool one_slab, bool one_matrix)
{
    rs_tiling tiling = rs_tiling_of(rows, columns, ranks, 0);
    double panel = (double)tiling.panel;
    double tall = (double)rs_cycle_held(tiling.down, rs_min(rows, columns)) + 16;
    double wide = (double)(rs_cycle_held(tiling.across, columns) + rs_cycle_held(tiling.across, rhs));
    double slab = (double)rs_ceil_div(one_slab ? rows : rs_min(rows, slab_rows), tiling.down.members) + 16;
    double absorbing = one_matrix && rows < columns ? 0 : slab * (wide + panel);
    double reducing = tall * (one_matrix ? (double)rs_cycle_held(tiling.across, rhs) : wide);
    /* Workspaces, a batch of solutions, and the buffers of MPI and BLACS. */
    double work = 512 * (tall + wide + 512);
    return tall * wide + fmax(absorbing, reducing) + work;
}
