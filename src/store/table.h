/* Writing values straight to their offsets in a results file, without HDF5. */
#ifndef RS_STORE_TABLE_H
#define RS_STORE_TABLE_H

#include "base/buffer.h"
#include "store/file.h"
#include "store/skeleton.h"

/* Start from {file, layout}. */
typedef struct {
    rs_file *file;
    rs_layout layout;
    rs_buffer cells;
    rs_buffer spectra; /* values that wait to be written, from `spectra_start` on */
    int64_t spectra_start;
} rs_table;

void rs_table_release(rs_table *table);

/* Writes columns first ... end-1 of `rows`, which ascend. Rows near each other share one write,
 * which leaves the rows between them as they are. `texts` is needed only for parameters. */
rs_status rs_table_write(rs_table *table, const rs_placed *rows, int64_t count, int first, int end,
                         const rs_texts *texts, rs_error *error);

/* Neighbouring slices share one write, so the last ones wait for rs_table_flush. */
rs_status rs_table_write_slice(rs_table *table, int64_t start, const double *values, int64_t count,
                               rs_error *error);
rs_status rs_table_flush(rs_table *table, rs_error *error);

#endif
