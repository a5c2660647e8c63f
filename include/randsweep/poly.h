/* The polynomials that `poly_tol` and `poly_degree` put in place of an activation. */
#ifndef RANDSWEEP_POLY_H
#define RANDSWEEP_POLY_H

#include <stdbool.h>
#include <stdio.h>

#include "randsweep/linkage.h"
#include "randsweep/status.h"

RS_BEGIN_PUBLIC

typedef enum {
    RS_POLY_SUMMARY, /* degree, error and coefficients, for people */
    RS_POLY_TERMS, /* CSV: each term's coefficient, and the error of the series that ends with it */
    RS_POLY_CURVE, /* CSV: the activation and the polynomial across the range */
} rs_poly_output;

/* Start from {0}. */
typedef struct {
    const char *activation; /* NULL for the logistic function */
    double half_range;      /* L: the polynomial is the best on [-L, L] */
    double tolerance;       /* if above 0, the degree is the lowest that meets it */
    int degree;
    bool rms; /* errors are root mean squares, not mean squares */
    rs_poly_output output;
} rs_poly_options;

/* RS_FAILED if no degree meets the tolerance. */
rs_status rs_poly_write(const rs_poly_options *options, FILE *out, rs_error *error);

RS_END_PUBLIC

#endif
