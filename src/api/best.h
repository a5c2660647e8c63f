/* Choosing the best setting by the mean of a metric. */
#ifndef RS_API_BEST_H
#define RS_API_BEST_H

#include "api/groups.h"
#include "base/buffer.h"

/* Finds the metric that --best names; an unknown one is RS_INVALID. */
rs_status rs_best_metric(const char *name, rs_metric_id *metric, rs_error *error);

/* Accuracies are best when highest, and everything else when lowest. */
bool rs_best_is_highest(rs_metric_id metric);

/* Makes one group for each combination of the keys `within` (one in all if there are none): the
 * points of the best setting there. NaN never wins, and the first in natural order wins a tie. If
 * nothing wins at all, that is RS_INVALID. `among` is as for rs_groups_make. The frame must hold
 * the metric. Warnings are added to `notes`, a line each. Release `best` whatever the status. */
rs_status rs_best_choose(rs_groups *best, const rs_frame *frame, const rs_groups *among,
                         const rs_keys *within, rs_metric_id metric, rs_buffer *notes,
                         rs_error *error);

#endif
