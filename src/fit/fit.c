#include "fit/fit.h"

#include "base/clock.h"
#include "fit/batch.h"
#include "fit/family.h"
#include "fit/spectrum.h"
#include "solve/team_solver.h"

typedef struct {
    const rs_family *family;
    int64_t *order; /* the points by N, then by width; then room for the heights and widths */
    rs_setup setup;
    rs_problem problem;
    rs_solver solver;
    rs_batch batch;
} fit;

static int64_t rows_at(const fit *f, int64_t position)
{
    return rs_point_int(&f->family->points[f->order[position]], RS_P_N);
}

static int64_t width_at(const fit *f, int64_t position)
{
    return rs_point_columns(&f->family->points[f->order[position]]);
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_value(const void *a, const void *b)
{
    return compare(*(const int64_t *)a, *(const int64_t *)b);
}

static int by_shape(const void *a, const void *b, void *points)
{
    const rs_point *x = (const rs_point *)points + *(const int64_t *)a;
    const rs_point *y = (const rs_point *)points + *(const int64_t *)b;
    int order = compare(rs_point_int(x, RS_P_N), rs_point_int(y, RS_P_N));
    if (!order) order = compare(rs_point_columns(x), rs_point_columns(y));
    return order ? order : by_value(a, b);
}

static int64_t sort_distinct(int64_t *values, int64_t count)
{
    qsort(values, count, sizeof *values, by_value);
    int64_t distinct = 1;
    for (int64_t i = 1; i < count; i++)
        if (values[i] != values[distinct - 1]) values[distinct++] = values[i];
    return distinct;
}

static void fill_h(void *context, int64_t row, int64_t column, rs_matrix out)
{
    rs_setup *setup = &((fit *)context)->setup;
    for (int64_t i = 0; i < out.rows; i += setup->y.rows) {
        rs_matrix part = rs_rows(out, i, rs_min(setup->y.rows, out.rows - i));
        rs_network_fill(&setup->network, rs_setup_inputs(setup, RS_TRAIN, row + i, part.rows),
                        column, part);
    }
}

static void fill_y(void *context, int64_t row, int64_t column, rs_matrix out)
{
    rs_setup *setup = &((fit *)context)->setup;
    for (int64_t first = 0; first < out.rows; first += setup->y.rows) {
        int64_t rows = rs_min(setup->y.rows, out.rows - first);
        rs_matrix y = rs_setup_targets(setup, RS_TRAIN, row + first, rows);
        for (int64_t j = 0; j < out.columns; j++)
            for (int64_t i = 0; i < rows; i++)
                *rs_at(out, first + i, j) = *rs_at(y, i, column + j) - setup->y_offset[column + j];
    }
}

static bool team_is_stopping(void *context)
{
    const rs_family *family = ((fit *)context)->family;
    rs_fault mine = family->stopping(family->context) ? RS_FAULT_STOPPED : RS_FAULT_NONE;
    return rs_team_agree(family->team, mine) != RS_FAULT_NONE;
}

static rs_fault pose_problem(fit *f)
{
    const rs_family *family = f->family;
    f->order = rs_alloc(3 * family->count, sizeof *f->order);
    if (!f->order) return RS_FAULT_NO_MEMORY;
    int64_t *heights = f->order + family->count, *widths = heights + family->count;
    double cutoff = 1;
    for (int64_t i = 0; i < family->count; i++) {
        f->order[i] = i;
        heights[i] = rows_at(f, i);
        widths[i] = width_at(f, i);
        cutoff = fmin(cutoff, rs_cutoff_share(&family->points[i]));
    }
    qsort_r(f->order, family->count, sizeof *f->order, by_shape, (void *)family->points);
    f->problem = (rs_problem){.heights = heights,
                              .widths = widths,
                              .height_count = sort_distinct(heights, family->count),
                              .width_count = sort_distinct(widths, family->count),
                              .cutoff = cutoff,
                              .slab_rows = family->slab_rows,
                              .fill_h = fill_h,
                              .fill_y = fill_y,
                              .stopping = team_is_stopping,
                              .context = f};
    return RS_FAULT_NONE;
}

/* Members with different processors round differently while they work neurons out from the data. */
static void share_weights(const rs_team *team, rs_network *network)
{
    rs_team_share(team, network->weights, network->neurons * network->inputs);
    rs_team_share(team, network->bias, network->neurons);
}

static rs_fault prepare(fit *f)
{
    const rs_family *family = f->family;
    double start = rs_clock_now();
    bool plain = family->route == RS_ROUTE_REFERENCE;
    rs_fault fault = pose_problem(f);
    if (!fault) {
        int64_t rows = rs_min(family->slab_rows / family->team->size, rs_problem_rows(&f->problem));
        fault = rs_setup_create_until(&f->setup, family->catalog, family->points, family->count,
                                      plain ? &rs_kernels_libm : family->kernels,
                                      rs_max(rows, RS_TILE_ROWS),
                                      (rs_stop){family->stopping, family->context});
    }
    if (!fault) fault = rs_batch_create(&f->batch, family, &f->setup, start);
    fault = rs_team_agree(family->team, fault);
    if (fault) return fault;
    if (rs_weights_see_targets(family->points)) share_weights(family->team, &f->setup.network);
    f->problem.rhs = f->setup.y.columns;
    const rs_method *tuned = family->team->size > 1 ? &rs_method_team : &rs_method_local;
    return rs_solver_open(&f->solver, plain ? &rs_method_reference : tuned, &f->problem,
                          family->team);
}

/* Fails the points at positions first ... end-1, unless the "fault" is only a stop. */
static rs_fault fail(const fit *f, int64_t first, int64_t end, rs_fault fault)
{
    if (fault == RS_FAULT_STOPPED) return fault;
    for (int64_t i = first; i < end; i++) {
        rs_outcome outcome = {.point = f->order ? f->order[i] : i,
                              .result = rs_result_blank(fault)};
        f->family->emit(f->family->context, &outcome, 1);
    }
    return RS_FAULT_NONE;
}

/* The points at these positions have one H. This and the next return only a stop. */
static rs_fault fit_width(fit *f, int64_t first, int64_t end)
{
    if (team_is_stopping(f)) return RS_FAULT_STOPPED;
    rs_fault fault = rs_solver_decompose(&f->solver, width_at(f, first));
    while (!fault && first < end) {
        int64_t count = rs_min(end - first, f->batch.capacity - f->batch.count);
        fault = rs_batch_solve(&f->batch, &f->solver, f->order + first, count);
        if (fault) break;
        first += count;
        if (rs_batch_is_due(&f->batch)) fault = rs_batch_flush(&f->batch);
    }
    return fail(f, first, end, fault);
}

static rs_fault fit_heights(fit *f)
{
    int64_t count = f->family->count;
    for (int64_t first = 0, end = 0; first < count; first = end) {
        int64_t rows = rows_at(f, first);
        if (first == 0 || rows != rows_at(f, first - 1)) {
            int64_t columns = 0;
            for (int64_t i = first; i < count; i++) columns = rs_max(columns, width_at(f, i));
            rs_setup_sum_targets(&f->setup, rows);
            rs_fault fault = rs_solver_absorb(&f->solver, rows, columns);
            if (fault) return fail(f, first, count, fault);
        }
        while (end < count && rows_at(f, end) == rows && width_at(f, end) == width_at(f, first))
            end++;
        if (fit_width(f, first, end)) return RS_FAULT_STOPPED;
    }
    return RS_FAULT_NONE;
}

bool rs_fit(const rs_family *family)
{
    fit f = {.family = family};
    rs_fault fault = prepare(&f);
    if (fault) {
        fault = fail(&f, 0, family->count, fault);
    } else {
        fault = fit_heights(&f);
        rs_solver_close(&f.solver);
        if (!fault) fault = rs_batch_flush(&f.batch);
    }
    rs_solver_close(&f.solver);
    rs_batch_release(&f.batch);
    rs_setup_release(&f.setup);
    free(f.order);
    return !fault;
}
