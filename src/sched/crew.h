/* The threads that compute on rank 0, while its main thread schedules. */
#ifndef RS_SCHED_CREW_H
#define RS_SCHED_CREW_H

#include "sched/journal.h"
#include "sched/task.h"

typedef struct rs_crew rs_crew;

rs_status rs_crew_start(rs_crew **started, int threads, const rs_catalog *catalog,
                        const rs_kernels *kernels, rs_journal *journal, rs_error *error);

/* Hands an idle thread a task, by swapping buffers with it. */
void rs_crew_give(rs_crew *crew, int thread, rs_buffer *task);

/* Waits at most so long for a thread to finish its task, and returns it, or -1. */
int rs_crew_await(rs_crew *crew, double seconds);

/* Makes the threads give up their tasks. */
void rs_crew_stop(rs_crew *crew);

/* Waits for the threads to end, and frees the crew. NULL is fine. */
void rs_crew_finish(rs_crew *crew);

#endif
