/* A rank that dies takes the run with it, and any point that was in progress may be the cause. The
 * more such runs a point has been in, the later and the more alone it runs, until only the culprit
 * is left. */
#ifndef RS_SCHED_CARE_H
#define RS_SCHED_CARE_H

typedef enum {
    RS_CARE_NONE,   /* with its family */
    RS_CARE_APART,  /* as a task of its own */
    RS_CARE_ALONE,  /* with nothing else running, or waiting to be saved */
    RS_CARE_GIVE_UP /* it has failed */
} rs_care;

static inline rs_care rs_care_after(int attempts)
{
    if (attempts < 2) return RS_CARE_NONE;
    return attempts == 2 ? RS_CARE_APART : attempts == 3 ? RS_CARE_ALONE : RS_CARE_GIVE_UP;
}

#endif
