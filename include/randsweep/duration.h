/* Spans of time, spelled as the library's own reports spell them. */
#ifndef RANDSWEEP_DURATION_H
#define RANDSWEEP_DURATION_H

#include "randsweep/linkage.h"

RS_BEGIN_PUBLIC

typedef struct {
    char text[40];
} rs_duration;

/* "0.4 s", "3 min 20 s", "2 h 05 min". */
rs_duration rs_duration_of(double seconds);

RS_END_PUBLIC

#endif
