#include "api/best.h"

#include <inttypes.h>
#include <string.h>

#include "network/init.h"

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
        return rs_invalid(error, "--best: unknown metric \"%s\"; did you mean \"%s\"?", name,
                          closest.best);
    return rs_invalid(error, "--best: unknown metric \"%s\"; use a result column, such as rmse_val",
                      name);
}

bool rs_best_is_highest(rs_metric_id metric)
{
    return metric == RS_R_ACCURACY_TRAIN || metric == RS_R_ACCURACY_VAL ||
           metric == RS_R_ACCURACY_TEST;
}

/* Reasons to doubt a choice. */
enum { UNEVEN = 1, SAW_TARGETS = 2, MIXED_PROBLEMS = 4, MIXED_SPLITS = 8 };

/* Among settings that follow one another and share their keys. */
typedef struct {
    int64_t end;    /* one past the last of them */
    int64_t winner; /* -1 if every mean is NaN */
    unsigned doubts;
} contest;

static double param_of(const rs_frame *frame, rs_param_id id, int64_t point)
{
    return rs_series_at(&frame->params[id], point);
}

/* Whether the seed decides which rows a point's fold holds. */
static bool has_random_fold(const rs_frame *frame, int64_t point)
{
    double spec = param_of(frame, RS_P_DATA_SPEC, point);
    return !isnan(spec) && strstr(frame->texts->items[(int64_t)spec], "\"folds\": ");
}

static unsigned doubts_about(const rs_frame *frame, const rs_group *setting, const rs_group *first)
{
    int64_t point = setting->points[0], other = first->points[0];
    unsigned doubts = setting->count != first->count ? UNEVEN : 0;
    if (rs_initialiser_at((int)param_of(frame, RS_P_INIT, point))->uses & RS_USES_TARGETS)
        doubts |= SAW_TARGETS;
    if (rs_frame_compare(frame, RS_P_TARGET, point, other) ||
        rs_frame_compare(frame, RS_P_DATA, point, other))
        doubts |= MIXED_PROBLEMS;
    for (int64_t i = 1; i < setting->count; i++)
        if (rs_frame_compare(frame, RS_P_DATA_SEED, point, setting->points[i]))
            return doubts | (has_random_fold(frame, point) ? MIXED_SPLITS : 0);
    return doubts;
}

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
        held.doubts |= doubts_about(settings->frame, &items[held.end], &items[first]);
    } while (++held.end < settings->count &&
             !rs_keys_compare(within, settings->frame, items[first].points[0],
                              items[held.end].points[0]));
    return held;
}

static void warn(rs_buffer *notes, rs_metric_id metric, unsigned doubts, int64_t unwon)
{
    const char *name = rs_metrics[metric].name;
    if (metric == RS_R_RMSE_TEST || metric == RS_R_ACCURACY_TEST)
        rs_buffer_printf(notes,
                         "warning: choosing by %s uses the test set, so the winner's test error "
                         "is optimistic; confirm it on other data\n",
                         name);
    if (metric == RS_R_RMSE_LOO && (doubts & SAW_TARGETS))
        rs_buffer_printf(notes, "warning: rmse_loo flatters an initialiser that has seen the "
                                "targets, since each row left out has helped to place the neurons; "
                                "choose by rmse_val, with validation_fraction\n");
    if (doubts & MIXED_PROBLEMS)
        rs_buffer_printf(notes, "warning: the settings compared fit different tables or targets; "
                                "keep them apart with show --by, or model --where\n");
    if (doubts & MIXED_SPLITS)
        rs_buffer_printf(notes, "warning: each data_seed deals the folds anew, so rows that one "
                                "seed tests have a say in the choice through the others; add "
                                "data_seed to --by, or fix it in the job\n");
    if (doubts & UNEVEN)
        rs_buffer_printf(notes, "warning: the settings compared have unequal numbers of done "
                                "points, so their means are not over the same seeds\n");
    if (unwon)
        rs_buffer_printf(notes, "warning: left out %" PRId64 " group%s where no setting has %s\n",
                         unwon, unwon == 1 ? "" : "s", name);
}

static const char *remedy_for(rs_metric_id metric)
{
    switch (metric) {
    case RS_R_RMSE_LOO: return ", or run the job with loo: true and a ridge above 0";
    case RS_R_RMSE_VAL: return ", or give the job's data a validation_fraction";
    case RS_R_ACCURACY_VAL:
        return ", or give the job's data task: classification and a validation_fraction";
    default: return "";
    }
}

rs_status rs_best_choose(rs_groups *best, const rs_frame *frame, const rs_groups *among,
                         const rs_keys *within, rs_metric_id metric, rs_buffer *notes,
                         rs_error *error)
{
    rs_keys keys = *within;
    keys.setting = true;
    rs_status status = rs_groups_make(best, frame, among, &keys, error);
    if (status != RS_OK) return status;

    int64_t winners = 0, unwon = 0;
    unsigned doubts = 0;
    for (contest held = {0}; held.end < best->count;) {
        held = hold_contest(best, held.end, within, metric);
        doubts |= held.doubts;
        if (held.winner < 0)
            unwon++;
        else
            best->items[winners++] = best->items[held.winner];
    }
    best->count = winners;
    if (!winners)
        return rs_invalid(error,
                          "no setting has %s at all of its done points; choose another metric%s",
                          rs_metrics[metric].name, remedy_for(metric));
    /* Only a choice within each fold claims to be nested. */
    if (!rs_keys_hold(within, RS_P_FOLD)) doubts &= ~MIXED_SPLITS;
    warn(notes, metric, doubts, unwon);
    return RS_OK;
}
