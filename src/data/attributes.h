/* The declarations that head an ARFF or KEEL file. */
#ifndef RS_DATA_ATTRIBUTES_H
#define RS_DATA_ATTRIBUTES_H

#include "data/records.h"

/* Reads up to and including @data, into the records' `columns` and `declared`. */
rs_status rs_attributes_read(rs_records *records, rs_error *error);

#endif
