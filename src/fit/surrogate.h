/* The polynomial that stands in for a point's activation, and what it implies for the rank of H. */
#ifndef RS_FIT_SURROGATE_H
#define RS_FIT_SURROGATE_H

#include "data/samples.h"
#include "fit/result.h"
#include "network/network.h"

static inline bool rs_surrogate_is_wanted(const rs_point *point)
{
    return !isnan(point->value[RS_P_POLY_TOL]) || !isnan(point->value[RS_P_POLY_DEGREE]);
}

/* Whether the polynomial is the same for every M and N. */
bool rs_surrogate_nests(const rs_point *point);

/* Gives the network, whose weights are drawn, its polynomial. */
rs_fault rs_surrogate_fit(rs_network *network, const rs_samples *samples, const rs_point *point);

void rs_surrogate_describe(const rs_network *network, const rs_point *point, rs_result *result);

#endif
