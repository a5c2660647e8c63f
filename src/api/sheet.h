/* A table in aligned text. Start from {0}, add the columns, then the cells row by row. */
#ifndef RS_API_SHEET_H
#define RS_API_SHEET_H

#include <stdio.h>

#include "base/buffer.h"

enum { RS_SHEET_WIDTH = 120, RS_SHEET_MAX_COLUMNS = 128 };

typedef struct {
    const char *name;
    const char *heading; /* stands above all neighbours with the same pointer; or NULL */
    bool left;           /* aligned to the left */
    bool key;            /* identifies the row; such columns come first */
    int width;           /* the sheet keeps this */
} rs_sheet_column;

typedef struct {
    rs_sheet_column columns[RS_SHEET_MAX_COLUMNS];
    int column_count;
    rs_buffer cells; /* each ends in a NUL */
    int64_t cell_count;
} rs_sheet;

void rs_sheet_add_column(rs_sheet *sheet, rs_sheet_column column);
void rs_sheet_add_cell(rs_sheet *sheet, const char *text);

/* A table wider than RS_SHEET_WIDTH is written in parts, each with the key columns. */
rs_status rs_sheet_write(const rs_sheet *sheet, FILE *out, rs_error *error);

void rs_sheet_release(rs_sheet *sheet);

#endif
