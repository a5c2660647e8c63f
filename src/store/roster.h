/* The distinct points of several results files, as the contents of the file that joins them. */
#ifndef RS_STORE_ROSTER_H
#define RS_STORE_ROSTER_H

#include "store/reader.h"

typedef struct rs_roster rs_roster;

/* NULL without memory. */
rs_roster *rs_roster_create(void);
void rs_roster_free(rs_roster *roster);

/* Adds the points of the file's job. Files of one `job` (from 1) must follow each other: `added`
 * grows by the points that none of them held before. */
rs_status rs_roster_enrol(rs_roster *roster, rs_reader *reader, int job, int64_t *added,
                          rs_error *error);

/* After all points are enrolled: takes note of the file's results for them, in its job or not. A
 * point comes to ask for just the outputs of its richest result. */
rs_status rs_roster_weigh(rs_roster *roster, rs_reader *reader, rs_error *error);

/* Done points without an output that one of their jobs asks for. */
int64_t rs_roster_lacking(const rs_roster *roster);

/* With no job text and no shard. They last as long as the roster. */
rs_contents rs_roster_contents(const rs_roster *roster);

#endif
