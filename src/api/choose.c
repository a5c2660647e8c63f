#include "api/choose.h"

#include <inttypes.h>

#include "api/best.h"
#include "api/roles.h"
#include "api/where.h"
#include "base/memory.h"

static const rs_keys by_setting = {.setting = true};

static rs_status refuse_several(const rs_groups *settings, rs_error *error)
{
    rs_keys columns = rs_roles_of(settings->frame, &by_setting, true).columns;
    rs_buffer names = {0};
    for (int i = 0; i < columns.count; i++) {
        bool differs = false;
        for (int64_t s = 1; !differs && s < settings->count; s++)
            differs = rs_frame_compare(settings->frame, columns.ids[i],
                                       settings->items[0].points[0], settings->items[s].points[0]);
        if (differs)
            rs_buffer_printf(&names, "%s%s", names.size ? ", " : "",
                             rs_params[columns.ids[i]].name);
    }
    rs_error_set(error,
                 "--where leaves %" PRId64 " settings, which differ in %s; add conditions, or "
                 "choose among them with --best METRIC",
                 settings->count, rs_buffer_text(&names));
    rs_buffer_release(&names);
    return RS_INVALID;
}

static void write_values(rs_buffer *notes, const rs_frame *frame, const rs_keys *keys,
                         int64_t point)
{
    for (int i = 0; i < keys->count; i++) {
        rs_param_id id = keys->ids[i];
        double value = rs_series_at(&frame->params[id], point);
        if (isnan(value)) continue;
        rs_buffer_printf(notes, " %s=%s", rs_params[id].name,
                         rs_param_text(id, value, frame->texts, &(rs_short_text){0}));
    }
}

static void describe(rs_buffer *notes, const rs_groups *chosen, const rs_metric_id *metric)
{
    const rs_frame *frame = chosen->frame;
    const rs_group *setting = chosen->items;
    rs_roles roles = rs_roles_of(frame, &by_setting, false);
    if (!roles.columns.count) roles.columns = roles.fixed;
    rs_buffer_printf(notes, "chose the setting");
    write_values(notes, frame, &roles.columns, setting->points[0]);
    if (metric)
        rs_buffer_printf(notes, ", with the %s mean %s: %.4g over %" PRId64 " point%s",
                         rs_best_is_highest(*metric) ? "highest" : "lowest",
                         rs_metrics[*metric].name, rs_groups_mean(chosen, 0, *metric),
                         setting->count, setting->count == 1 ? "" : "s");
    rs_buffer_printf(notes, "\nfitting its %s point, in row %" PRId64 "%s",
                     setting->count == 1 ? "only" : "first", frame->rows[setting->points[0]],
                     roles.pooled.count ? ":" : "");
    write_values(notes, frame, &roles.pooled, setting->points[0]);
    rs_buffer_printf(notes, "\n");
}

static rs_status choose_among(const rs_frame *frame, rs_group candidates,
                              const rs_metric_id *metric, rs_buffer *notes, int64_t *row,
                              rs_error *error)
{
    rs_groups among = {.items = &candidates, .count = 1}, chosen;
    rs_status status =
        metric ? rs_best_choose(&chosen, frame, &among, &(rs_keys){0}, *metric, notes, error)
               : rs_groups_make(&chosen, frame, &among, &by_setting, error);
    if (status == RS_OK && chosen.count > 1) status = refuse_several(&chosen, error);
    if (status == RS_OK) {
        describe(notes, &chosen, metric);
        *row = frame->rows[chosen.items->points[0]];
    }
    rs_groups_release(&chosen);
    return status;
}

static rs_status choose_in(const rs_frame *frame, const rs_model_options *options,
                           const rs_metric_id *metric, int64_t *row, rs_error *error)
{
    if (!frame->count)
        return rs_invalid(error, "%s has no done point to choose from; `randsweep status` says why",
                          options->results);
    int64_t count = frame->count, *points = rs_alloc(count, sizeof *points);
    if (!points) return rs_no_memory(error);
    for (int64_t i = 0; i < count; i++) points[i] = i;
    rs_buffer notes = {0};
    rs_frame_note_gaps(frame, &notes);
    rs_status status =
        options->where ? rs_where_filter(frame, options->where, points, &count, error) : RS_OK;
    if (status == RS_OK)
        status = choose_among(frame, (rs_group){points, count}, metric, &notes, row, error);
    if (options->on_note && notes.size) options->on_note(options->context, rs_buffer_text(&notes));
    rs_buffer_release(&notes);
    free(points);
    return status;
}

rs_status rs_choose_row(rs_reader *reader, const rs_model_options *options, int64_t *row,
                        rs_error *error)
{
    rs_metric_id metric = RS_R_RMSE_TRAIN;
    if (options->best && rs_best_metric(options->best, &metric, error) != RS_OK) return RS_INVALID;
    rs_frame frame;
    rs_status status = rs_frame_load(&frame, reader, false, RS_METRIC_BIT(metric), error);
    if (status == RS_OK)
        status = choose_in(&frame, options, options->best ? &metric : NULL, row, error);
    rs_frame_release(&frame);
    return status;
}
