/* Writing values straight to their offsets in a results file, without HDF5. */
#ifndef RS_STORE_PATCHER_H
#define RS_STORE_PATCHER_H

#include "base/buffer.h"
#include "store/file.h"
#include "store/skeleton.h"

/* Start from {file, layout}. */
typedef struct {
    rs_file *file;
    rs_file_layout layout;
    rs_buffer cells;
    rs_buffer spectra; /* values that wait to be written, from `spectra_start` on */
    int64_t spectra_start;
} rs_patcher;

void rs_patcher_release(rs_patcher *patcher);

/* Writes columns first ... end-1 of `rows`, which ascend. Rows near each other share one write,
 * which leaves the rows between them as they are. `texts` is needed only for parameters. */
rs_status rs_patcher_write(rs_patcher *patcher, const rs_placed *rows, int64_t count, int first,
                           int end, const rs_texts *texts, rs_error *error);

/* Neighbouring slices share one write, so the last ones wait for rs_patcher_flush. */
rs_status rs_patcher_write_slice(rs_patcher *patcher, int64_t start, const double *values,
                                 int64_t count, rs_error *error);
rs_status rs_patcher_flush(rs_patcher *patcher, rs_error *error);

#endif
