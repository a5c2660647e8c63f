#include "solve/spread.h"

#include <limits.h>
#include <math.h>

double rs_layout_doubles(rs_tiling tiling, int64_t rows, int64_t columns, int64_t rhs)
{
    int64_t sides = rs_cycle_held(tiling.down, rs_min(rows, columns)) +
                    rs_cycle_held(tiling.across, rs_max(columns, rhs));
    return (double)(tiling.down.block + 1) *
           (double)(sides + RS_SPREAD_BATCH + 8 * tiling.down.block);
}

bool rs_layout_is_addressable(int64_t rows, int64_t columns, int64_t rhs, int ranks)
{
    rs_tiling tiling = rs_tiling_of(rows, columns, ranks, 0);
    double tall = (double)rs_cycle_held(tiling.down, rs_min(rows, columns)) + RS_SPREAD_BATCH;
    double part = tall * (double)rs_cycle_held(tiling.across, rs_max(columns, rhs));
    return columns <= INT_MAX &&
           fmax(part, rs_layout_doubles(tiling, rows, columns, rhs)) <= INT_MAX;
}

rs_fault rs_layout_create(rs_layout *layout, const rs_team *team, int64_t rows, int64_t columns,
                          int64_t rhs)
{
    rs_tiling tiling = rs_tiling_of(rows, columns, team->size, team->rank);
    *layout = (rs_layout){.grid = rs_grid_form(team, tiling.down.members),
                          .down = tiling.down,
                          .across = tiling.across,
                          .panel = tiling.panel};
    if (!rs_layout_is_addressable(rows, columns, rhs, team->size)) return RS_FAULT_TOO_LARGE;
    layout->work_size = (int64_t)rs_layout_doubles(tiling, rows, columns, rhs);
    layout->work = rs_alloc_doubles(layout->work_size, 1);
    return layout->work ? RS_FAULT_NONE : RS_FAULT_NO_MEMORY;
}

void rs_layout_release(rs_layout *layout)
{
    rs_grid_disband(&layout->grid);
    free(layout->work);
    *layout = (rs_layout){0};
}

rs_spread rs_spread_alloc(const rs_layout *layout, int64_t rows, int64_t columns)
{
    int64_t held = rs_cycle_held(layout->across, columns);
    rs_matrix part = rs_matrix_alloc(rs_cycle_held(layout->down, rows), rs_max(held, 1));
    part.columns = held;
    if (part.values) rs_matrix_zero(part);
    /* In a matrix of one row, ScaLAPACK takes a column vector for a row, and hangs. */
    int block = (int)layout->down.block, height = (int)rs_max(rows, 2);
    return (rs_spread){layout, rows, columns, part,
                       .descriptor = {1, layout->grid.context, height, (int)columns, block, block,
                                      0, 0, (int)part.ld}};
}

void rs_spread_release(rs_spread *a)
{
    free(a->part.values);
    *a = (rs_spread){0};
}

rs_spread rs_spread_leading(rs_spread a, int64_t rows, int64_t columns)
{
    a.rows = rows;
    a.columns = columns;
    a.part.rows = rs_cycle_held(a.layout->down, rows);
    a.part.columns = rs_cycle_held(a.layout->across, columns);
    return a;
}

double *rs_spread_at(rs_spread a, int64_t row, int64_t column)
{
    rs_cycle down = a.layout->down, across = a.layout->across;
    if (rs_cycle_owner(down, row) != down.place || rs_cycle_owner(across, column) != across.place)
        return NULL;
    return rs_at(a.part, rs_cycle_held(down, row), rs_cycle_held(across, column));
}

/* Rows of the part that lie above the diagonal in its column j, moved down by `shift`. */
static int64_t rows_above(rs_spread a, int64_t j, int shift)
{
    int64_t column = rs_cycle_index(a.layout->across, j);
    return rs_cycle_held(a.layout->down, rs_min(column + shift, a.rows));
}

void rs_spread_keep_upper(rs_spread a)
{
    for (int64_t j = 0; j < a.part.columns; j++) {
        int64_t kept = rows_above(a, j, 1);
        rs_matrix_zero(rs_part_of(a.part, kept, j, a.part.rows - kept, 1));
    }
}

void rs_spread_keep_lower(rs_spread a)
{
    for (int64_t j = 0; j < a.part.columns; j++)
        rs_matrix_zero(rs_part_of(a.part, 0, j, rows_above(a, j, 0), 1));
}

static double *counterpart(rs_spread a, int64_t i, int64_t j, char op, rs_matrix whole)
{
    int64_t down = rs_cycle_index(a.layout->down, i), across = rs_cycle_index(a.layout->across, j);
    return op == 'T' ? rs_at(whole, across, down) : rs_at(whole, down, across);
}

void rs_spread_deal(rs_matrix whole, char op, rs_spread a)
{
    for (int64_t j = 0; j < a.part.columns; j++)
        for (int64_t i = 0; i < a.part.rows; i++)
            *rs_at(a.part, i, j) = *counterpart(a, i, j, op, whole);
}

void rs_spread_gather(rs_spread a, char op, rs_matrix whole)
{
    rs_matrix_zero(whole);
    for (int64_t j = 0; j < a.part.columns; j++)
        for (int64_t i = 0; i < a.part.rows; i++)
            *counterpart(a, i, j, op, whole) = *rs_at(a.part, i, j);
    rs_matrix_sum(a.layout->grid.team, whole);
}

void rs_matrix_sum(const rs_team *team, rs_matrix a)
{
    if (a.ld == a.rows)
        rs_team_sum(team, a.values, a.rows * a.columns);
    else
        for (int64_t j = 0; j < a.columns; j++) rs_team_sum(team, rs_at(a, 0, j), a.rows);
}
