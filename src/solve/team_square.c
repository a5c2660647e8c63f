#include "solve/team_square.h"

#include "solve/scalapack.h"

static void gather_diagonals(rs_spread a, rs_core *core)
{
    for (int64_t i = 0; i < a.rows; i++) {
        const double *d = rs_spread_at(a, i, i);
        const double *e = i + 1 < a.rows ? rs_spread_at(a, i, i + 1) : NULL;
        core->d[i] = d ? *d : 0;
        core->e[i] = e ? *e : 0;
    }
    rs_team_sum(a.layout->grid.team, core->d, a.rows);
    rs_team_sum(a.layout->grid.team, core->e, a.rows);
}

rs_fault rs_team_square_reduce(rs_team_square *square, rs_spread a, rs_spread c, rs_core *core)
{
    const rs_layout *layout = a.layout;
    int64_t n = a.rows;
    *square = (rs_team_square){a, rs_alloc(2 * n, sizeof(double))};
    rs_fault fault =
        rs_team_agree(layout->grid.team, square->tau ? RS_FAULT_NONE : RS_FAULT_NO_MEMORY);
    if (fault) return fault;
    int info;
    pdgebrd_(INT(n), INT(n), WHOLE(&a), core->d, core->e, square->tau + n, square->tau,
             layout->work, INT(layout->work_size), &info);
    pdormbr_("Q", "L", "T", INT(n), INT(c.columns), INT(n), WHOLE(&a), square->tau + n, WHOLE(&c),
             layout->work, INT(layout->work_size), &info, 1, 1, 1);
    gather_diagonals(a, core);
    rs_spread_gather(c, 'N', core->c);
    return RS_FAULT_NONE;
}

void rs_team_square_release(rs_team_square *square)
{
    free(square->tau);
    *square = (rs_team_square){0};
}

void rs_team_square_expand(const rs_team_square *square, rs_spread x)
{
    const rs_layout *layout = x.layout;
    int64_t n = square->a.rows;
    int info;
    pdormbr_("P", "R", "T", INT(x.rows), INT(n), INT(n), WHOLE(&square->a), square->tau, WHOLE(&x),
             layout->work, INT(layout->work_size), &info, 1, 1, 1);
}
