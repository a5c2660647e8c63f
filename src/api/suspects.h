/* The points that were in progress when earlier runs died. */
#ifndef RS_API_SUSPECTS_H
#define RS_API_SUSPECTS_H

#include "api/study.h"

/* Counts the pending points that need each kind of care, saves as failed those that are given up,
 * and tells the user. */
rs_status rs_suspects_review(const rs_study *study, rs_store *store,
                             int64_t counts[RS_CARE_GIVE_UP + 1], rs_error *error);

#endif
