/* Reading a results file, also while it is being written. */
#ifndef RS_STORE_READER_H
#define RS_STORE_READER_H

#include "store/store.h"

/* One row of the file. */
typedef struct {
    uint64_t id, setting;
    rs_point point;   /* its texts are the reader's */
    rs_result result; /* blank while the row is pending */
    rs_point_status status;
    bool in_job;
    int run, attempts;
    int64_t spectrum_start, spectrum_count;
} rs_record;

typedef struct rs_reader rs_reader;

/* A missing, foreign, damaged or newer file is RS_INVALID, and the message says which. */
rs_status rs_reader_open(rs_reader **reader, const char *path, rs_error *error);
void rs_reader_close(rs_reader *reader);

int64_t rs_reader_count(const rs_reader *reader);

/* Reads `status` first, so that no row is seen half written. */
rs_status rs_reader_read(rs_reader *reader, int64_t first, int64_t count, rs_record *records,
                         rs_error *error);

/* Grows as rows are read. */
const rs_texts *rs_reader_texts(const rs_reader *reader);

#endif
