/* The activations on vectors. Each is within 2 ulp for every argument. */
#ifndef RS_NETWORK_VECTOR_MATH_H
#define RS_NETWORK_VECTOR_MATH_H

#include "network/vector.h"

/* exp(-a) = scale·exp(r), with scale a power of two and |r| ≤ ln(2)/2. */
typedef struct {
    vector scale, r;
} reduced;

/* For a ≥ 0. The high part of ln 2 ends in zeros, so its product with n is exact. */
INLINE reduced reduce(vector a)
{
    a = at_most(a, 750);
    vector n = (a * -0x1.71547652b82fep0 + ROUNDER) - ROUNDER;
    vector r = (n * -0x1.62e42feep-1 - a) - n * 0x1.a39ef35793c76p-33;
    return (reduced){power_of_two(n), r};
}

/* exp(r) - 1 - r, by interpolation at ten Chebyshev points. Two chains halve the latency. */
INLINE vector exp_tail(vector r)
{
    static const double c[] = {0x1.af390ba7e6f47p-26, 0x1.2891d4ffbb0f9p-22, 0x1.71de0d85293b8p-19,
                               0x1.a019b8ca26fcfp-16, 0x1.a01a01a7cebcdp-13, 0x1.6c16c1789d1d7p-10,
                               0x1.11111111109a6p-7,  0x1.5555555553d37p-5,  0x1.5555555555556p-3,
                               0x1.0000000000001p-1};
    vector square = r * r;
    vector odd = (((c[0] * square + c[2]) * square + c[4]) * square + c[6]) * square + c[8];
    vector even = (((c[1] * square + c[3]) * square + c[5]) * square + c[7]) * square + c[9];
    return (odd * r + even) * square;
}

/* With t the scale, this is 1/(1 + t·exp(r)) for z ≥ 0 and t/(t + exp(-r)) below. Nothing can
 * overflow, and the denominator is rounded once, which is what keeps it within 2 ulp. */
INLINE vector logistic(vector z)
{
    reduced e = reduce(magnitude(z));
    vector r = flip(e.r, sign_of(z)), one = splat(1), zero = {0};
    vector top = if_less(z, zero, e.scale, one), factor = if_less(z, zero, one, e.scale);
    vector sum = 1 + e.scale, lost = e.scale - (sum - 1);
    return top / (sum + (factor * (r + exp_tail(r)) + lost));
}

/* (1 - e)/(1 + e) for e = exp(-2|z|), corrected by what rounding took from both sums. */
INLINE vector hyperbolic_tangent(vector z)
{
    reduced e = reduce(2 * magnitude(z));
    vector tail = exp_tail(e.r), p = e.r + tail;
    vector high = e.scale * p, low = e.scale * ((e.r - p) + tail);
    vector less = 1 - e.scale, more = 1 + e.scale;
    vector top = less - high, top_lost = ((less - top) - high) - low + ((1 - less) - e.scale);
    vector bottom = more + high;
    vector bottom_lost = ((more - bottom) + high) + low + ((1 - more) + e.scale);
    vector y = top / bottom;
    return flip(y + (top_lost - y * bottom_lost) * (0.5 + 0.5 * y), sign_of(z));
}

#endif
