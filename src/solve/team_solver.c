/* A team's path: the triangle R, then for each width R = L·Pᵀ with L square, then L to bidiagonal
 * form. No member holds more than its share of any of them. */
#include "solve/team_solver.h"

#include <math.h>

#include "solve/scalapack.h"
#include "solve/team_slab.h"
#include "solve/team_square.h"
#include "solve/team_triangle.h"

typedef struct {
    rs_layout layout;
    rs_triangle triangle;
    rs_spread copy; /* of the leading block of R; none for the last, which may be spoilt */
    rs_spread p, l; /* the LQ factorisation of that block; empty where it is square */
    double *tau;
    rs_team_square square;
} team_solver;

static rs_fault agree_on_memory(const team_solver *self, bool ready)
{
    return rs_team_agree(self->layout.grid.team, ready ? RS_FAULT_NONE : RS_FAULT_NO_MEMORY);
}

static void forget_width(team_solver *self)
{
    rs_team_square_release(&self->square);
    rs_spread_release(&self->copy);
    rs_spread_release(&self->l);
    free(self->tau);
    self->tau = NULL;
}

static rs_fault open_team(void *state, const rs_problem *problem, const rs_team *team)
{
    team_solver *self = state;
    rs_fault fault = rs_layout_create(&self->layout, team, rs_problem_rows(problem),
                                      rs_problem_columns(problem), problem->rhs);
    if (fault) return fault;
    return rs_triangle_create(&self->triangle, problem, &self->layout) ? RS_FAULT_NONE
                                                                       : RS_FAULT_NO_MEMORY;
}

static void close_team(void *state)
{
    team_solver *self = state;
    forget_width(self);
    rs_triangle_release(&self->triangle);
    rs_layout_release(&self->layout);
}

static rs_fault absorb(void *state, int64_t rows, int64_t columns)
{
    team_solver *self = state;
    forget_width(self);
    return rs_triangle_absorb(&self->triangle, rows, columns);
}

static rs_spread copy_of(rs_spread a)
{
    rs_spread copy = rs_spread_alloc(a.layout, a.rows, a.columns);
    if (copy.part.values) rs_matrix_copy(a.part, copy.part);
    return copy;
}

static rs_fault narrow(team_solver *self, rs_spread block)
{
    self->p = block;
    self->l = rs_spread_alloc(&self->layout, block.rows, block.rows);
    self->tau = rs_alloc_doubles(block.part.rows + 1, 1);
    rs_fault fault = agree_on_memory(self, self->l.part.values && self->tau);
    if (fault) return fault;
    int info;
    pdgelqf_(INT(block.rows), INT(block.columns), WHOLE(&block), self->tau, self->layout.work,
             INT(self->layout.work_size), &info);
    rs_matrix_copy(rs_spread_leading(block, block.rows, block.rows).part, self->l.part);
    rs_spread_keep_lower(self->l);
    return RS_FAULT_NONE;
}

static rs_fault reduce(void *state, int64_t width, rs_core *core)
{
    team_solver *self = state;
    const rs_triangle *triangle = &self->triangle;
    const rs_problem *problem = triangle->problem;
    forget_width(self);
    if (width > triangle->columns) return RS_FAULT_FEATURES_NOT_FINITE;

    int64_t order = rs_min(triangle->rows, width);
    rs_spread block = rs_spread_leading(triangle->r, order, width);
    if (triangle->rows < rs_problem_rows(problem) || width < triangle->columns)
        block = self->copy = copy_of(block);
    rs_spread c = copy_of(rs_spread_leading(triangle->z, order, problem->rhs));
    bool ready = rs_core_create(core, order, problem->rhs) && block.part.values && c.part.values;
    rs_fault fault = agree_on_memory(self, ready);
    if (!fault && order < width) fault = narrow(self, block);
    if (!fault)
        fault = rs_team_square_reduce(&self->square, order < width ? self->l : block, c, core);
    rs_spread_release(&c);
    return fault;
}

static rs_fault expand(void *state, int64_t order, rs_matrix beta)
{
    const team_solver *self = state;
    const rs_layout *layout = &self->layout;
    rs_spread batch = rs_spread_alloc(layout, rs_min(beta.columns, RS_SPREAD_BATCH), beta.rows);
    rs_fault fault = agree_on_memory(self, batch.part.values);
    for (int64_t j = 0; !fault && j < beta.columns; j += batch.rows) {
        rs_spread x = rs_spread_leading(batch, rs_min(batch.rows, beta.columns - j), beta.rows);
        rs_spread_deal(rs_columns(beta, j, x.rows), 'T', x);
        rs_team_square_expand(&self->square, x);
        int info;
        if (order < beta.rows)
            pdormlq_("R", "N", INT(x.rows), INT(x.columns), INT(order), WHOLE(&self->p), self->tau,
                     WHOLE(&x), layout->work, INT(layout->work_size), &info, 1, 1);
        rs_spread_gather(x, 'T', rs_columns(beta, j, x.rows));
    }
    rs_spread_release(&batch);
    return fault;
}

const rs_method rs_method_team = {sizeof(team_solver), open_team, absorb, reduce, expand,
                                  close_team};

double rs_team_doubles(int64_t rows, int64_t columns, int64_t rhs, int64_t slab_rows, int ranks,
                       bool one_matrix)
{
    enum { MESSAGE_DOUBLES = 1 << 19 }; /* the buffers of MPI and BLACS */
    rs_tiling tiling = rs_tiling_of(rows, columns, ranks, 0);
    int64_t order = rs_min(rows, columns);
    double tall = (double)rs_cycle_held(tiling.down, order) + 16;
    double r = (double)rs_cycle_held(tiling.across, columns),
           z = (double)rs_cycle_held(tiling.across, rhs);
    double l = one_matrix && order == columns ? 0 : (double)rs_cycle_held(tiling.across, order);
    double reducing = tall * (z + l + (one_matrix ? 0 : r)) +
                      r * (double)(rs_cycle_held(tiling.down, RS_SPREAD_BATCH) + 8);
    int64_t streamed = rs_min(one_matrix ? rows - order : rows, slab_rows);
    double absorbing =
        rs_slab_doubles(tiling, rs_ceil_div(streamed, tiling.down.members), columns, rhs);
    return tall * (r + z) + fmax(absorbing, reducing) +
           3 * rs_layout_doubles(tiling, rows, columns, rhs) + MESSAGE_DOUBLES;
}
