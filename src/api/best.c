#include "api/best.h"

#include <inttypes.h>

rs_status rs_best_metric(const char *name, rs_metric_id *metric, rs_error *error)
{
    int id = rs_metric_find(name);
    if (id >= 0) {
        *metric = id;
        return RS_OK;
    }
    rs_closest closest = {.word = name};
    for (id = 0; id < RS_METRIC_COUNT; id++) rs_closest_offer(&closest, rs_metrics[id].name);
    if (closest.best)
        return rs_invalid(error, "unknown metric \"%s\"; did you mean \"%s\"?", name, closest.best);
    return rs_invalid(error, "unknown metric \"%s\"; use a result column, such as rmse_test", name);
}

bool rs_best_is_highest(rs_metric_id metric)
{
    return metric == RS_R_ACCURACY_TRAIN || metric == RS_R_ACCURACY_VAL ||
           metric == RS_R_ACCURACY_TEST;
}

/* Among settings that follow one another and share their keys. */
typedef struct {
    int64_t end;    /* one past the last of them */
    int64_t winner; /* -1 if every mean is NaN */
    bool uneven;    /* their numbers of points differ */
} contest;

static contest hold_contest(const rs_groups *settings, int64_t first, const rs_keys *within,
                            rs_metric_id metric)
{
    const rs_group *items = settings->items;
    contest held = {.end = first, .winner = -1};
    double sign = rs_best_is_highest(metric) ? -1 : 1, lowest = NAN;
    do {
        double score = sign * rs_groups_mean(settings, held.end, metric);
        if (!isnan(score) && (held.winner < 0 || score < lowest)) {
            held.winner = held.end;
            lowest = score;
        }
        held.uneven |= items[held.end].count != items[first].count;
    } while (++held.end < settings->count &&
             !rs_keys_compare(within, settings->frame, items[first].points[0],
                              items[held.end].points[0]));
    return held;
}

static void warn(rs_buffer *notes, rs_metric_id metric, bool uneven, int64_t unwon)
{
    const char *name = rs_metrics[metric].name;
    if (metric == RS_R_RMSE_TEST || metric == RS_R_ACCURACY_TEST)
        rs_buffer_printf(notes,
                         "warning: choosing by %s uses the test set, so the winner's test error "
                         "is optimistic; confirm it on other data\n",
                         name);
    if (uneven)
        rs_buffer_printf(notes, "warning: the settings compared have unequal numbers of done "
                                "points, so their means are not over the same seeds\n");
    if (unwon)
        rs_buffer_printf(notes, "warning: left out %" PRId64 " group%s where no setting has %s\n",
                         unwon, unwon == 1 ? "" : "s", name);
}

rs_status rs_best_choose(rs_groups *best, const rs_frame *frame, const rs_keys *within,
                         rs_metric_id metric, rs_buffer *notes, rs_error *error)
{
    rs_keys keys = *within;
    keys.setting = true;
    rs_status status = rs_groups_make(best, frame, NULL, &keys, error);
    if (status != RS_OK) return status;

    int64_t winners = 0, unwon = 0;
    bool uneven = false;
    for (contest held = {0}; held.end < best->count;) {
        held = hold_contest(best, held.end, within, metric);
        uneven |= held.uneven;
        if (held.winner < 0)
            unwon++;
        else
            best->items[winners++] = best->items[held.winner];
    }
    best->count = winners;
    if (!winners)
        return rs_invalid(error,
                          "no setting has %s at all of its done points; choose another "
                          "metric",
                          rs_metrics[metric].name);
    warn(notes, metric, uneven, unwon);
    return RS_OK;
}
