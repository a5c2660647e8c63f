/* Reading results files, finished or still being written. None of this needs MPI. */
#ifndef RANDSWEEP_RESULTS_H
#define RANDSWEEP_RESULTS_H

#include <stdbool.h>
#include <stdio.h>

#include "randsweep/status.h"

typedef struct {
    const char *by;   /* comma-separated keys to group by, or NULL for one group a setting */
    const char *best; /* a metric, to keep only the best setting (of each `by` group), or NULL */
    bool csv;         /* CSV at full precision, in place of an aligned table */
    bool all;         /* include finished points that have left the job */
    int max_rows;     /* of an aligned table, which then says how many it left out; 0 is no limit */
    FILE *notes;      /* receives warnings, or NULL */
} rs_show_options;

/* Writes n, mean, sd and median of the errors of each setting to `out`. */
rs_status rs_results_show(const char *path, const rs_show_options *options, FILE *out,
                          rs_error *error);

/* Writes one CSV row a point to `out`, at full precision. */
rs_status rs_results_export(const char *path, bool all, FILE *out, rs_error *error);

/* Writes counts, rate, time left, whether a writer is alive, and failed points with reasons. */
rs_status rs_results_status(const char *path, FILE *out, rs_error *error);

#endif
