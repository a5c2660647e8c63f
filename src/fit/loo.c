/* With f = σ²/(σ² + ridge) for each kept singular value, row i has the leverage h = Σ f·u² and the
 * residual e = y - Σ f·u·c, and its leave-one-out residual is e/(1 - h). Where the kept vectors
 * span all rows and the ridge is tiny, both differences are all rounding. There, 1 - h = Σ (1 -
 * f)·u² and e = Σ (1 - f)·u·c. */
#include "fit/loo.h"

#include <float.h>

#include "solve/basis.h"
#include "solve/blas.h"

/* What is summed over the singular vectors: for each solution, and then for each of its outputs. */
enum { LEVERAGE, ROUNDING, RESIDUAL };

typedef struct {
    rs_setup *setup;
    const rs_team *team;
    const rs_core *core;
    const rs_solution *solutions;
    const rs_filter *filters;
    int64_t count, outputs;
    rs_basis basis;
    rs_matrix weights; /* a row for each vector held, and a column for each sum */
    rs_matrix h, u, sums;
    double *squares; /* of each solution's leave-one-out residuals */
} pass;

static rs_matrix columns_for(const pass *p, rs_matrix a, int sum)
{
    return rs_columns(a, sum * p->count, sum == RESIDUAL ? p->count * p->outputs : p->count);
}

static bool interpolates(const pass *p, rs_filter filter)
{
    return filter.kept == p->solutions->rows &&
           sqrt(filter.ridge) < p->core->values[filter.kept - 1];
}

static void set_weights(const pass *p, int64_t s)
{
    const rs_filter *filter = p->filters + s * p->outputs;
    bool complement = interpolates(p, *filter);
    for (int64_t k = 0; k < p->weights.rows; k++) {
        double value = p->basis.values[k], damping = filter->ridge / value;
        double share = (complement ? -damping : value) / (value + damping);
        if (p->team->rank + k * p->team->size >= filter->kept) share = 0;
        *rs_at(columns_for(p, p->weights, LEVERAGE), k, s) = share;
        *rs_at(columns_for(p, p->weights, ROUNDING), k, s) =
            complement ? 0 : share * p->core->values[0] / value;
        for (int64_t o = 0; o < p->outputs; o++)
            *rs_at(columns_for(p, p->weights, RESIDUAL), k, s * p->outputs + o) =
                share * *rs_at(p->basis.c, k, filter[o].rhs);
    }
}

static rs_matrix sum_tile(const pass *p, int64_t first, int64_t rows)
{
    rs_matrix h = rs_rows(p->h, 0, rows), u = rs_rows(p->u, 0, rows);
    rs_matrix sums = rs_matrix_of(p->sums.values, rows, p->sums.columns);
    rs_network_fill(&p->setup->network, rs_setup_inputs(p->setup, RS_TRAIN, first, rows), 0, h);
    rs_gemm('N', 'N', 1, h, p->basis.w, 0, u);
    for (int sum = RESIDUAL; sum >= LEVERAGE; sum--) {
        for (int64_t k = 0; sum != RESIDUAL && k < u.columns; k++)
            for (double *x = rs_at(u, 0, k), *end = x + rows; x < end; x++)
                *x = sum == ROUNDING ? fabs(*x) : *x * *x;
        rs_gemm('N', 'N', 1, u, columns_for(p, p->weights, sum), 0, columns_for(p, sums, sum));
    }
    rs_team_sum(p->team, sums.values, rows * sums.columns);
    return sums;
}

static void score_tile(const pass *p, int64_t s, rs_matrix sums, rs_matrix y)
{
    const rs_filter *filter = p->filters + s * p->outputs;
    double whole = interpolates(p, *filter) ? 0 : 1;
    for (int64_t i = 0; i < sums.rows; i++) {
        double left = whole - *rs_at(columns_for(p, sums, LEVERAGE), i, s);
        /* A leverage within rounding of 1 leaves nothing to predict the row from. */
        if (!(left > 8 * DBL_EPSILON * (whole + *rs_at(columns_for(p, sums, ROUNDING), i, s))))
            left = NAN;
        for (int64_t o = 0; o < p->outputs; o++) {
            double wanted = *rs_at(y, i, filter[o].rhs) - p->setup->y_offset[filter[o].rhs];
            double error =
                (whole * wanted - *rs_at(columns_for(p, sums, RESIDUAL), i, s * p->outputs + o)) /
                left;
            p->squares[s] += error * error;
        }
    }
}

static rs_fault sweep_rows(const pass *p, const rs_problem *problem)
{
    for (int64_t s = 0; s < p->count; s++) set_weights(p, s);
    for (int64_t first = 0; first < p->solutions->rows; first += RS_TILE_ROWS) {
        if (problem->stopping(problem->context)) return RS_FAULT_STOPPED;
        int64_t rows = rs_min(RS_TILE_ROWS, p->solutions->rows - first);
        rs_matrix sums = sum_tile(p, first, rows),
                  y = rs_setup_targets(p->setup, RS_TRAIN, first, rows);
        for (int64_t s = 0; s < p->count; s++) score_tile(p, s, sums, y);
    }
    return RS_FAULT_NONE;
}

rs_fault rs_loo(rs_setup *setup, rs_solver *solver, rs_solution *solutions,
                const rs_filter *filters, int64_t count)
{
    int64_t outputs = setup->samples.outputs, kept = 0, sums = count * (RESIDUAL + outputs);
    for (int64_t s = 0; s < count; s++) kept = rs_max(kept, filters[s * outputs].kept);
    pass p = {setup,   solver->team, &solver->core, solutions,
              filters, count,        outputs,       .squares = rs_alloc(count, sizeof(double))};
    rs_fault fault = rs_basis_make(&p.basis, solver, solutions->width, kept);
    p.weights = rs_matrix_alloc(p.basis.w.columns, sums);
    p.h = rs_matrix_alloc(RS_TILE_ROWS, solutions->width);
    p.u = rs_matrix_alloc(RS_TILE_ROWS, p.basis.w.columns);
    p.sums = rs_matrix_alloc(RS_TILE_ROWS, sums);
    bool ready = p.squares && p.weights.values && p.h.values && p.u.values && p.sums.values;
    if (!fault) fault = rs_team_agree(p.team, ready ? RS_FAULT_NONE : RS_FAULT_NO_MEMORY);
    if (!fault) fault = sweep_rows(&p, solver->problem);
    for (int64_t s = 0; !fault && s < count; s++)
        solutions[s].result.value[RS_R_RMSE_LOO] =
            sqrt(p.squares[s] / (double)(solutions->rows * outputs));
    rs_basis_release(&p.basis);
    free(p.weights.values);
    free(p.h.values);
    free(p.u.values);
    free(p.sums.values);
    free(p.squares);
    return fault;
}

double rs_loo_doubles(int64_t width, int64_t order, int64_t rhs, int64_t outputs, int ranks)
{
    double held = (double)rs_ceil_div(order, ranks), tile = RS_TILE_ROWS + 8;
    return rs_basis_doubles(width, order, rhs, ranks) + tile * ((double)width + held) +
           3 * (double)outputs * (held + tile);
}
