/* The thread that writes and syncs the results file, so that a slow disk holds up no one. It calls
 * neither MPI nor HDF5. Any thread may call these. */
#ifndef RS_SCHED_JOURNAL_H
#define RS_SCHED_JOURNAL_H

#include "base/buffer.h"
#include "store/store.h"

typedef struct rs_journal rs_journal;

typedef struct {
    int64_t done, failed; /* saved in this run */
    double core_seconds;  /* that they took */
    bool is_broken;       /* nothing more can be saved */
    bool is_behind;       /* so much waits that no more work should start */
} rs_journal_state;

/* Called on the journal's thread several times a second, when all that had arrived is saved. Only
 * then may it use the store. */
typedef struct {
    void (*look)(void *context, const rs_journal_state *state);
    void *context;
} rs_watch;

rs_status rs_journal_start(rs_journal **started, rs_store *store, rs_watch watch, rs_error *error);

/* Both copy what they are given, and return at once. */
void rs_journal_add_report(rs_journal *journal, const rs_buffer *report);
void rs_journal_add_starts(rs_journal *journal, const int64_t *rows, int64_t count);

/* Returns when the starts so far are in the file, or are held up by a slow save. */
void rs_journal_await_starts(rs_journal *journal);

/* Returns when the reports and starts so far are in the file, however long that takes. */
void rs_journal_flush(rs_journal *journal);

rs_journal_state rs_journal_look(rs_journal *journal);

/* Saves what is left, ends the thread and frees the journal. Returns the first error of all. */
rs_status rs_journal_finish(rs_journal *journal, rs_journal_state *state, rs_error *error);

#endif
