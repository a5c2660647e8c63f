#include "solve/core.h"

#include <math.h>
#include <string.h>

#include "solve/fortran.h"

bool rs_core_create(rs_core *core, int64_t order, int64_t rhs)
{
    *core = (rs_core){
        .order = order, .d = rs_alloc(3 * order, sizeof(double)), .c = rs_matrix_alloc(order, rhs)};
    if (!core->d || !core->c.values) return false;
    core->e = core->d + order;
    core->values = core->e + order;
    return true;
}

static void forget_svd(rs_core *core)
{
    free(core->position);
    free(core->projected.values);
    core->position = NULL;
    core->projected = (rs_matrix){0};
    rs_bidiagonal_svd_release(&core->svd);
}

void rs_core_release(rs_core *core)
{
    free(core->d);
    free(core->c.values);
    forget_svd(core);
    *core = (rs_core){0};
}

static int by_value_descending(const void *a, const void *b, void *values)
{
    double x = ((double *)values)[*(const int64_t *)a], y = ((double *)values)[*(const int64_t *)b];
    return (x < y) - (x > y);
}

static rs_fault decompose(rs_core *core)
{
    if (core->position) return RS_FAULT_NONE;
    core->position = rs_alloc(core->order, sizeof *core->position);
    core->projected = rs_matrix_alloc(core->order, core->c.columns);
    rs_fault fault = RS_FAULT_NO_MEMORY;
    if (core->position && core->projected.values)
        fault = rs_bidiagonal_svd_make(&core->svd, core->d, core->e, core->c, core->projected);
    if (fault) {
        forget_svd(core);
        return fault;
    }
    for (int64_t i = 0; i < core->order; i++) core->position[i] = i;
    qsort_r(core->position, core->order, sizeof *core->position, by_value_descending,
            core->svd.values);
    return RS_FAULT_NONE;
}

/* No diagonal entry is below the smallest singular value, nor above the largest. */
static bool surely_truncates(const rs_core *core, double cutoff)
{
    double smallest = INFINITY, largest = 0;
    for (int64_t i = 0; i < core->order; i++) {
        smallest = fmin(smallest, fabs(core->d[i]));
        largest = fmax(largest, fabs(core->d[i]));
    }
    return smallest < cutoff * largest;
}

static bool find_values_alone(rs_core *core)
{
    int64_t n = core->order;
    double *work = rs_alloc_doubles(n, 5);
    if (!work) return false;
    int info;
    memcpy(work, core->e, n * sizeof *work);
    dlasq1_(INT(n), core->values, work, work + n, &info);
    free(work);
    return info == 0;
}

rs_fault rs_core_analyse(rs_core *core, double cutoff)
{
    if (!rs_matrix_is_finite(rs_matrix_of(core->d, core->order, 2))) return RS_FAULT_OVERFLOW;
    memcpy(core->values, core->d, core->order * sizeof *core->values);
    if (core->diagonal || core->order == 0) return RS_FAULT_NONE;
    /* The full SVD blurs values near ε·σ₁, which a cut-off that low must see as they are. */
    bool skip = cutoff > 1e-15 && surely_truncates(core, cutoff);
    if (!skip && find_values_alone(core)) return RS_FAULT_NONE;
    rs_fault fault = decompose(core);
    for (int64_t i = 0; !fault && i < core->order; i++)
        core->values[i] = core->svd.values[core->position[i]];
    return fault;
}

/* With nothing cut off, no singular vector is needed: rotations fold the rows √ridge·I into B, one
 * by one (Eldén), and back substitution does the rest. `above` is scratch. */
static void solve_whole(const rs_core *core, rs_filter filter, double *above, double *x)
{
    const double *c = rs_at(core->c, 0, filter.rhs);
    double damping = sqrt(filter.ridge), carried = damping, carried_rhs = 0;
    for (int64_t i = 0; i < core->order; i++) {
        double pivot = hypot(core->d[i], carried), e = i + 1 < core->order ? core->e[i] : 0;
        double cosine = core->d[i] / pivot, sine = carried / pivot, spill = -sine * e;
        above[i] = cosine * e / pivot;
        x[i] = (cosine * c[i] + sine * carried_rhs) / pivot;
        carried = hypot(spill, damping);
        if (carried > 0) carried_rhs = spill / carried * (cosine * carried_rhs - sine * c[i]);
    }
    for (int64_t i = core->order - 2; i >= 0; i--) x[i] -= above[i] * x[i + 1];
}

static void apply_filter(const rs_core *core, rs_filter filter, double *z)
{
    const double *values = core->diagonal ? core->values : core->svd.values;
    const double *c = rs_at(core->diagonal ? core->c : core->projected, 0, filter.rhs);
    memset(z, 0, core->order * sizeof *z);
    for (int64_t i = 0; i < filter.kept; i++) {
        int64_t at = core->diagonal ? i : core->position[i];
        z[at] = c[at] / (values[at] + filter.ridge / values[at]);
    }
}

rs_fault rs_core_solve(rs_core *core, const rs_filter *filters, rs_matrix x)
{
    if (core->diagonal) {
        for (int64_t j = 0; j < x.columns; j++) apply_filter(core, filters[j], rs_at(x, 0, j));
        return RS_FAULT_NONE;
    }
    bool truncates = false;
    for (int64_t j = 0; j < x.columns; j++) truncates |= filters[j].kept < core->order;

    rs_matrix z = rs_matrix_alloc(core->order, x.columns);
    rs_fault fault = !z.values ? RS_FAULT_NO_MEMORY : truncates ? decompose(core) : RS_FAULT_NONE;
    if (!fault && truncates) {
        for (int64_t j = 0; j < x.columns; j++) apply_filter(core, filters[j], rs_at(z, 0, j));
        rs_bidiagonal_svd_expand(&core->svd, z, x);
    }
    for (int64_t j = 0; !fault && j < x.columns; j++)
        if (filters[j].kept == core->order) solve_whole(core, filters[j], z.values, rs_at(x, 0, j));
    free(z.values);
    return fault;
}

double rs_core_doubles(int64_t order, int64_t rhs, int64_t filters)
{
    double factored = 80 + 10 * log2((double)order + 1);
    return (double)(order + 16) * (factored + (double)(3 * rhs + filters));
}
