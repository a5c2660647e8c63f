/* The lines of a text file, one at a time, whether they end in LF, CRLF or CR. Pipes work too. */
#ifndef RS_DATA_LINES_H
#define RS_DATA_LINES_H

#include <stdio.h>

#include "base/buffer.h"

enum { RS_LONGEST_ROW_MB = 16, RS_LONGEST_ROW = RS_LONGEST_ROW_MB << 20 };

typedef struct {
    const char *path; /* the caller's */
    const char *text; /* the current line, not NUL-terminated; NULL past the last */
    int64_t size, number;

    FILE *file;
    rs_buffer window;
    int64_t next, mark, mark_number;
    bool marked, drained;
} rs_lines;

/* Skips a byte-order mark, and refuses files that are not text. Close it even if this fails. */
rs_status rs_lines_open(rs_lines *lines, const char *path, rs_error *error);
rs_status rs_lines_next(rs_lines *lines, rs_error *error);
void rs_lines_close(rs_lines *lines);

/* Lines after the mark stay in memory until it is dropped, so that they can be read again. */
void rs_lines_mark(rs_lines *lines);
void rs_lines_rewind(rs_lines *lines);
void rs_lines_unmark(rs_lines *lines);

#endif
