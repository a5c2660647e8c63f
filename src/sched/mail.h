/* The messages between rank 0 and the other ranks. */
#ifndef RS_SCHED_MAIL_H
#define RS_SCHED_MAIL_H

#include "job/catalog.h"
#include "team/team.h"

typedef enum {
    RS_MAIL_NONE,
    RS_MAIL_TASK,     /* to a worker */
    RS_MAIL_STOP,     /* to a worker: give up the task */
    RS_MAIL_QUIT,     /* to a worker: the run is over */
    RS_MAIL_REPORT,   /* from a leader: results */
    RS_MAIL_FINISHED, /* from a leader: its team is idle */
    RS_MAIL_GAVE_UP,  /* from a leader: its team is idle, and left points undone */
} rs_mail;

/* `content` may be NULL. */
void rs_mail_send(const rs_team *world, int to, rs_mail kind, const rs_buffer *content);

/* The same to several ranks at once, so that their naps overlap. */
void rs_mail_send_many(const rs_team *world, const int *ranks, int count, rs_mail kind,
                       const rs_buffer *content);

/* Takes the next message, if there is one, without waiting. `from` is a rank or MPI_ANY_SOURCE, and
 * becomes the sender. */
rs_mail rs_mail_poll(const rs_team *world, int *from, rs_buffer *content);

/* Gives the other ranks, whose `copy` is zeroed, rank 0's catalog. Collective. */
rs_status rs_mail_share_catalog(const rs_team *world, const rs_catalog *catalog, rs_catalog *copy,
                                rs_error *error);

#endif
