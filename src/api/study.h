/* A job that has been read, and the machine that it is to run on: where run and plan both start. */
#ifndef RS_API_STUDY_H
#define RS_API_STUDY_H

#include "job/sweep.h"
#include "plan/plan.h"
#include "plan/shard.h"
#include "randsweep/run.h"
#include "sched/care.h"
#include "store/store.h"

/* It points into itself, so it must stay where it was loaded. */
typedef struct {
    const rs_run_options *options;
    rs_sweep *sweep;
    rs_hand hand; /* of a shard; without one, its `points` are NULL */
    rs_machine machine;
    int threads;           /* that compute on rank 0 */
    rs_points points;      /* for the planner; their indices are the rows of the results file */
    rs_contents contents;  /* for the store */
    const rs_store *store; /* once this is set, the points that it has finished are skipped */
    rs_care care;          /* and so are those that need other care than this */
    struct {
        uint8_t *statuses; /* of the rows, as files hold them: what is skipped before then */
        int64_t count;     /* of those that are not pending */
    } finished;
} rs_study;

/* Passes the job's notes to the caller. Release the study even after an error. */
rs_status rs_study_load(rs_study *study, const rs_run_options *options, rs_error *error);
void rs_study_release(rs_study *study);

/* Before there is a store: leaves out of plans the points that a run would find finished, in the
 * files to reuse or in its own. */
rs_status rs_study_skip_finished(rs_study *study, rs_error *error);

/* Plans the points that are left, for so many ranks with so much memory each. A lone rank computes
 * on as many of `cores` as its memory allows. */
rs_status rs_study_plan(rs_study *study, int ranks, int cores, double memory_bytes,
                        rs_plan_of_work *plan, rs_error *error);

void rs_study_note(const rs_study *study, const char *lines);

#endif
