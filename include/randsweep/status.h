/* How the library reports errors. It never prints and never exits. */
#ifndef RANDSWEEP_STATUS_H
#define RANDSWEEP_STATUS_H

typedef enum {
    RS_OK = 0,
    RS_FAILED = 1,  /* the system let us down: memory, disk, MPI */
    RS_INVALID = 2, /* bad input; nothing was written */
} rs_status;

/* Filled in by any call that does not return RS_OK: the place, the value and the remedy. */
typedef struct {
    char message[2048];
} rs_error;

#endif
