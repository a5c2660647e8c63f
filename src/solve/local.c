/* The tuned path on one rank: the staircase B, then for each width B = L·Pᵀ with L square, then L
 * to bidiagonal form. */
#include "solve/local.h"

#include <math.h>

#include "solve/fortran.h"
#include "solve/solver.h"
#include "solve/square.h"
#include "solve/staircase.h"

enum { BLOCK = 64 };

typedef struct {
    rs_staircase stairs;
    rs_matrix p, p_factors; /* the QR factorisation of Bᵀ; empty where B is square */
    rs_square square;
} local;

static void forget_width(local *self)
{
    free(self->p.values);
    free(self->p_factors.values);
    self->p = self->p_factors = (rs_matrix){0};
    rs_square_release(&self->square);
}

static rs_fault open_local(void *state, const rs_problem *problem, const rs_team *team)
{
    (void)team;
    local *self = state;
    return rs_staircase_create(&self->stairs, problem) ? RS_FAULT_NONE : RS_FAULT_NO_MEMORY;
}

static void close_local(void *state)
{
    local *self = state;
    forget_width(self);
    rs_staircase_release(&self->stairs);
}

static rs_fault absorb(void *state, int64_t rows, int64_t columns)
{
    local *self = state;
    forget_width(self);
    return rs_staircase_absorb(&self->stairs, rows, columns);
}

static void copy_steps(const rs_staircase *stairs, rs_matrix to)
{
    for (int64_t j = 0; j < to.columns; j++)
        rs_matrix_copy(rs_part_of(stairs->b, 0, j, stairs->steps[j], 1), rs_columns(to, j, 1));
}

/* Finds L and P for a staircase that is wider than tall. */
static rs_fault narrow(local *self, int64_t width, int64_t order)
{
    const rs_staircase *stairs = &self->stairs;
    int64_t block = rs_min(order, order < 300 ? BLOCK / 4 : BLOCK);
    self->p = rs_matrix_alloc(width, order);
    self->p_factors = rs_matrix_alloc(block, order);
    double *work = rs_alloc_doubles(block, order);
    int info = -1;
    if (self->p.values && self->p_factors.values && work) {
        rs_matrix_zero(self->p);
        for (int64_t j = 0, end = 0; j < width; j = end) {
            while (end < width && stairs->steps[end] == stairs->steps[j]) end++;
            rs_matrix_transpose(rs_part_of(stairs->b, 0, j, stairs->steps[j], end - j),
                                rs_rows(self->p, j, end - j));
        }
        dgeqrt_(INT(width), INT(order), INT(block), self->p.values, INT(self->p.ld),
                self->p_factors.values, INT(self->p_factors.ld), work, &info);
        rs_matrix l = self->square.a;
        rs_matrix_transpose(rs_rows(self->p, 0, order), l);
        for (int64_t j = 1; j < order; j++) rs_matrix_zero(rs_part_of(l, 0, j, j, 1));
    }
    free(work);
    return info == 0 ? RS_FAULT_NONE : RS_FAULT_NO_MEMORY;
}

static rs_fault reduce(void *state, int64_t width, rs_core *core)
{
    local *self = state;
    const rs_staircase *stairs = &self->stairs;
    forget_width(self);
    if (width > stairs->columns) return RS_FAULT_FEATURES_NOT_FINITE;
    int64_t order = stairs->steps[width - 1];
    if (!rs_core_create(core, order, stairs->z.columns) || !rs_square_create(&self->square, order))
        return RS_FAULT_NO_MEMORY;
    if (order == 0) return RS_FAULT_NONE;

    rs_fault fault = RS_FAULT_NONE;
    if (order < width)
        fault = narrow(self, width, order);
    else
        copy_steps(stairs, self->square.a);
    rs_matrix_copy(rs_rows(stairs->z, 0, order), core->c);
    return fault ? fault : rs_square_reduce(&self->square, core->d, core->e, core->c);
}

static rs_fault expand(void *state, int64_t order, rs_matrix beta)
{
    const local *self = state;
    rs_fault fault = rs_square_expand(&self->square, rs_rows(beta, 0, order));
    if (fault || !self->p.values) return fault;
    double *work = rs_alloc_doubles(self->p_factors.rows, beta.columns);
    if (!work) return RS_FAULT_NO_MEMORY;
    int info;
    dgemqrt_("L", "N", INT(beta.rows), INT(beta.columns), INT(order), INT(self->p_factors.rows),
             self->p.values, INT(self->p.ld), self->p_factors.values, INT(self->p_factors.ld),
             beta.values, INT(beta.ld), work, &info, 1, 1);
    free(work);
    return RS_FAULT_NONE;
}

const rs_method rs_method_local = {sizeof(local), open_local, absorb, reduce, expand, close_local};

double rs_local_doubles(int64_t rows, int64_t columns, int64_t rhs, int64_t slab_rows,
                        bool one_slab)
{
    int64_t order = rs_min(rows, columns);
    double width =
        rs_square_doubles(order) + (double)order * (double)(columns + 3 * (int64_t)BLOCK);
    return rs_staircase_kept(rows, columns, rhs) +
           fmax(width, rs_staircase_scratch(rows, columns, rhs, slab_rows, one_slab));
}
