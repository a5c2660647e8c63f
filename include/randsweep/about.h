/* What this build is, and what it understands. */
#ifndef RANDSWEEP_ABOUT_H
#define RANDSWEEP_ABOUT_H

#include <stdio.h>

#include "randsweep/linkage.h"

RS_BEGIN_PUBLIC

const char *rs_version(void);

/* Writes the version, then the libraries, BLAS kernels and vector kernels in use, a line each. */
void rs_about_write(FILE *out);

/* Writes the keys of a job file, with their defaults and meanings. */
void rs_keys_write(FILE *out);

/* The one of `names` that `word` was probably meant to be, or NULL. */
const char *rs_did_you_mean(const char *word, const char *const *names, int count);

RS_END_PUBLIC

#endif
