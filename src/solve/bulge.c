#include "solve/bulge.h"

#include <math.h>
#include <string.h>

#include "solve/fortran.h"
#include "solve/quad.h"

/* A bulge reaches RS_BAND - 1 below the diagonal, and twice as far above it. */
enum { QUADS = RS_BAND / 4, ABOVE = 2 * RS_BAND, STRIDE = 3 * RS_BAND };

/* I - tau·v·vᵀ, where v starts with a one. */
typedef struct {
    double v[RS_BAND], tau;
} reflector;

rs_matrix rs_band_alloc(int64_t order)
{
    double *values = rs_alloc((order + RS_BAND) * (STRIDE + 1), sizeof *values);
    return (rs_matrix){values ? values + ABOVE : NULL, order, order, STRIDE};
}

void rs_band_release(rs_matrix band)
{
    if (band.values) free(band.values - ABOVE);
}

/* The reflector that leaves only the first of RS_BAND entries, which it is applied to. */
FOR_EACH_PROCESSOR static void eliminate(double *x, int64_t stride, reflector *h)
{
    double alpha = *x;
    h->v[0] = 0;
    for (int i = 1; i < RS_BAND; i++) {
        h->v[i] = x[i * stride];
        x[i * stride] = 0;
    }
    quad *v = (quad *)h->v, sums = {0};
    for (int q = 0; q < QUADS; q++) sums += v[q] * v[q];
    double squares = QUAD_SUM(sums), all = squares + alpha * alpha;
    if (squares > 1e-280 && all < 1e280) {
        *x = -copysign(sqrt(all), alpha);
        h->tau = (*x - alpha) / *x;
        double scale = 1 / (alpha - *x);
        for (int q = 0; q < QUADS; q++) v[q] *= scale;
    } else {
        dlarfg_(INT(RS_BAND), x, h->v + 1, INT(1), &h->tau);
    }
    h->v[0] = 1;
}

/* On RS_BAND rows of these columns. */
FOR_EACH_PROCESSOR static void reflect_left(const reflector *h, double *a, int64_t ld,
                                            int64_t columns)
{
    quad v[QUADS];
    memcpy(v, h->v, sizeof v);
    double tau = h->tau;
    for (int64_t j = 0; j < columns; j++) {
        quad *column = (quad *)(a + j * ld), sums[2] = {0};
#pragma GCC unroll 16
        for (int q = 0; q < QUADS; q++) sums[q % 2] += v[q] * column[q];
        sums[0] += sums[1];
        double factor = tau * QUAD_SUM(sums[0]);
#pragma GCC unroll 16
        for (int q = 0; q < QUADS; q++) column[q] -= factor * v[q];
    }
}

/* On a square block of the band. With `spare_first`, its first row has been done. */
FOR_EACH_PROCESSOR static void reflect_right(const reflector *h, double *a, bool spare_first)
{
    quad w[QUADS] = {0};
    for (int64_t j = 0; j < RS_BAND; j++)
#pragma GCC unroll 16
        for (int q = 0; q < QUADS; q++) w[q] += h->v[j] * ((quad *)(a + j * STRIDE))[q];
    if (spare_first) w[0] *= (quad){0, 1, 1, 1};
    for (int64_t j = 0; j < RS_BAND; j++) {
        double factor = h->tau * h->v[j];
#pragma GCC unroll 16
        for (int q = 0; q < QUADS; q++) ((quad *)(a + j * STRIDE))[q] -= factor * w[q];
    }
}

void rs_bulge_sweep(rs_matrix band, int64_t length, rs_matrix c, double *record)
{
    int64_t first = band.rows - length;
    reflector right, left;
    eliminate(rs_at(band, first - 1, first), STRIDE, &right);
    for (int64_t at = first; at < band.rows; at += RS_BAND, record += RS_BAND) {
        memcpy(record, right.v, sizeof right.v);
        record[0] = right.tau;
        double *diagonal = rs_at(band, at, at), *beside = rs_at(band, at, at + RS_BAND);
        reflect_right(&right, diagonal, false);
        eliminate(diagonal, 1, &left);
        reflect_left(&left, diagonal + STRIDE, STRIDE, RS_BAND - 1);
        reflect_left(&left, rs_at(c, at, 0), c.ld, c.columns);
        if (at + RS_BAND >= band.rows) break;
        reflect_left(&left, beside, STRIDE, RS_BAND);
        eliminate(beside, STRIDE, &right);
        reflect_right(&right, beside, true);
    }
}

void rs_bulge_replay(const double *record, int64_t length, rs_matrix x)
{
    for (int64_t at = 0; at < length; at += RS_BAND) {
        reflector h = {.tau = record[at]};
        memcpy(h.v, record + at, sizeof h.v);
        h.v[0] = 1;
        reflect_left(&h, rs_at(x, x.rows - length + at, 0), x.ld, x.columns);
    }
}
