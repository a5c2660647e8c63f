#include "solve/bulge.h"

#include <math.h>
#include <string.h>

#include "solve/fortran.h"
#include "solve/quad.h"

enum { NARROW_BAND = 16, LARGEST_NARROW = 480 };

/* Compiled once for each width, so that a reflector stays in registers. */
#define FOR_EACH_WIDTH static inline __attribute__((always_inline))

/* I - tau·v·vᵀ, where v starts with a one. */
typedef struct {
    double v[RS_BAND], tau;
} reflector;

/* The chase costs in proportion to the width, but a wider band is reached with faster products. */
int64_t rs_band_width(int64_t order)
{
    return order <= LARGEST_NARROW ? NARROW_BAND : RS_BAND;
}

/* A bulge reaches width - 1 below the diagonal, and twice as far above it. */
rs_matrix rs_band_alloc(int64_t order)
{
    int64_t width = rs_band_width(order);
    double *values = rs_alloc((order + width) * (3 * width + 1), sizeof *values);
    return (rs_matrix){values ? values + 2 * width : NULL, order, order, 3 * width};
}

void rs_band_release(rs_matrix band)
{
    if (band.values) free(band.values - 2 * rs_band_width(band.rows));
}

/* The reflector that leaves only the first of `width` entries, which it is applied to. */
FOR_EACH_WIDTH void eliminate(int64_t width, double *x, int64_t stride, reflector *h)
{
    double alpha = *x;
    h->v[0] = 0;
    for (int i = 1; i < width; i++) {
        h->v[i] = x[i * stride];
        x[i * stride] = 0;
    }
    quad *v = (quad *)h->v, sums = {0};
    for (int q = 0; q < width / 4; q++) sums += v[q] * v[q];
    double squares = QUAD_SUM(sums), all = squares + alpha * alpha;
    if (squares > 1e-280 && all < 1e280) {
        *x = -copysign(sqrt(all), alpha);
        h->tau = (*x - alpha) / *x;
        double scale = 1 / (alpha - *x);
        for (int q = 0; q < width / 4; q++) v[q] *= scale;
    } else {
        dlarfg_(INT(width), x, h->v + 1, INT(1), &h->tau);
    }
    h->v[0] = 1;
}

/* On `width` rows of these columns. */
FOR_EACH_WIDTH void reflect_left(int64_t width, const reflector *h, double *a, int64_t ld,
                                 int64_t columns)
{
    quad v[RS_BAND / 4];
    memcpy(v, h->v, width * sizeof(double));
    double tau = h->tau;
    for (int64_t j = 0; j < columns; j++) {
        quad *column = (quad *)(a + j * ld), sums[2] = {0};
#pragma GCC unroll 16
        for (int q = 0; q < width / 4; q++) sums[q % 2] += v[q] * column[q];
        sums[0] += sums[1];
        double factor = tau * QUAD_SUM(sums[0]);
#pragma GCC unroll 16
        for (int q = 0; q < width / 4; q++) column[q] -= factor * v[q];
    }
}

/* On a square block of the band. With `spare_first`, its first row has been done. */
FOR_EACH_WIDTH void reflect_right(int64_t width, const reflector *h, double *a, bool spare_first)
{
    quad w[RS_BAND / 4] = {0};
    for (int64_t j = 0; j < width; j++)
#pragma GCC unroll 16
        for (int q = 0; q < width / 4; q++) w[q] += h->v[j] * ((quad *)(a + j * 3 * width))[q];
    if (spare_first) w[0] *= (quad){0, 1, 1, 1};
    for (int64_t j = 0; j < width; j++) {
        double factor = h->tau * h->v[j];
#pragma GCC unroll 16
        for (int q = 0; q < width / 4; q++) ((quad *)(a + j * 3 * width))[q] -= factor * w[q];
    }
}

FOR_EACH_WIDTH void sweep(int64_t width, rs_matrix band, int64_t length, rs_matrix c,
                          double *record)
{
    int64_t first = band.rows - length, stride = 3 * width;
    reflector right, left;
    eliminate(width, rs_at(band, first - 1, first), stride, &right);
    for (int64_t at = first; at < band.rows; at += width, record += width) {
        memcpy(record, right.v, width * sizeof *record);
        record[0] = right.tau;
        double *diagonal = rs_at(band, at, at), *beside = rs_at(band, at, at + width);
        reflect_right(width, &right, diagonal, false);
        eliminate(width, diagonal, 1, &left);
        reflect_left(width, &left, diagonal + stride, stride, width - 1);
        reflect_left(width, &left, rs_at(c, at, 0), c.ld, c.columns);
        if (at + width >= band.rows) break;
        reflect_left(width, &left, beside, stride, width);
        eliminate(width, beside, stride, &right);
        reflect_right(width, &right, beside, true);
    }
}

FOR_EACH_WIDTH void replay(int64_t width, const double *record, int64_t length, rs_matrix x)
{
    for (int64_t at = 0; at < length; at += width) {
        reflector h = {.tau = record[at]};
        memcpy(h.v, record + at, width * sizeof *record);
        h.v[0] = 1;
        reflect_left(width, &h, rs_at(x, x.rows - length + at, 0), x.ld, x.columns);
    }
}

FOR_EACH_PROCESSOR static void sweep_any(rs_matrix band, int64_t length, rs_matrix c,
                                         double *record)
{
    if (rs_band_width(band.rows) == NARROW_BAND)
        sweep(NARROW_BAND, band, length, c, record);
    else
        sweep(RS_BAND, band, length, c, record);
}

FOR_EACH_PROCESSOR static void replay_any(const double *record, int64_t length, rs_matrix x)
{
    if (rs_band_width(x.rows) == NARROW_BAND)
        replay(NARROW_BAND, record, length, x);
    else
        replay(RS_BAND, record, length, x);
}

void rs_bulge_sweep(rs_matrix band, int64_t length, rs_matrix c, double *record)
{
    sweep_any(band, length, c, record);
}

void rs_bulge_replay(const double *record, int64_t length, rs_matrix x)
{
    replay_any(record, length, x);
}
