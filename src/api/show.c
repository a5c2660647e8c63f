/* Statistics of each setting, of each group, or of the best setting in each group. */
#include "randsweep/results.h"

#include "api/best.h"
#include "api/output.h"
#include "api/roles.h"
#include "api/summary.h"

typedef struct {
    const rs_show_options *options;
    rs_keys by;
    rs_metric_id best; /* if the options ask for one */
    rs_metric_set metrics;
} request;

static rs_metric_set metrics_for(const rs_show_options *options)
{
    rs_metric_set every = RS_METRIC_BIT(RS_METRIC_COUNT) - 1;
    if (options->csv) return every & ~(RS_METRIC_BIT(RS_R_ROUTE) | RS_METRIC_BIT(RS_R_RANKS));
    rs_metric_set errors = RS_METRIC_BIT(RS_R_ACCURACY_TEST + 1) - 1;
    return errors | RS_METRIC_BIT(RS_R_RANK);
}

static rs_status read_request(request *asked, const rs_show_options *options, rs_error *error)
{
    *asked = (request){.options = options, .metrics = metrics_for(options)};
    if (options->by && rs_keys_parse(&asked->by, options->by, error) != RS_OK) {
        rs_error_prefix(error, "--by: ");
        return RS_INVALID;
    }
    if (!options->best) return RS_OK;
    if (asked->by.setting)
        return rs_invalid(error, "--by setting leaves --best nothing to choose from; drop one");
    if (rs_best_metric(options->best, &asked->best, error) != RS_OK) return RS_INVALID;
    asked->metrics |= RS_METRIC_BIT(asked->best);
    return RS_OK;
}

static void note_gaps(const request *asked, const rs_frame *frame, rs_buffer *notes)
{
    rs_frame_note_gaps(frame, notes);
    for (int i = 0; frame->count && i < asked->by.count; i++)
        if (!rs_series_used(&frame->params[asked->by.ids[i]]))
            rs_buffer_printf(notes, "warning: --by %s: no done point uses this key\n",
                             rs_params[asked->by.ids[i]].name);
}

static rs_status write_aligned(const request *asked, const rs_groups *groups,
                               const rs_keys *columns, FILE *out, rs_error *error)
{
    rs_summary summary = {groups, *columns, asked->metrics};
    /* The baseline is the yardstick for a table of one's own. For a target it only takes room. */
    if (!rs_series_used(&groups->frame->params[RS_P_DATA]) && asked->best != RS_R_RMSE_BASELINE)
        summary.metrics &= ~RS_METRIC_BIT(RS_R_RMSE_BASELINE);
    fputc('\n', out);
    return rs_summary_write_aligned(&summary, asked->options->max_rows, out, error);
}

/* After a choice within each fold or seed, the figure to report is the mean over the choices. */
static rs_status write_pooled_choices(const request *asked, const rs_groups *chosen, FILE *out,
                                      rs_error *error)
{
    rs_keys outer = {0};
    for (int i = 0; i < asked->by.count; i++)
        if (!(rs_params[asked->by.ids[i]].flags & RS_NOT_IN_SETTING))
            rs_keys_add(&outer, asked->by.ids[i]);
    if (outer.count == asked->by.count) return RS_OK;

    rs_groups pooled;
    rs_status status = rs_groups_make(&pooled, chosen->frame, chosen, &outer, error);
    if (status == RS_OK) {
        fputs("\nThe points of those choices, pooled:\n", out);
        status = write_aligned(asked, &pooled, &outer, out, error);
    }
    rs_groups_release(&pooled);
    return status;
}

static rs_status write_groups(const request *asked, const rs_groups *groups, const rs_keys *keys,
                              FILE *out, rs_error *error)
{
    const rs_show_options *options = asked->options;
    rs_roles roles = rs_roles_of(groups->frame, keys, options->csv);
    if (options->csv)
        return rs_summary_write_csv(&(rs_summary){groups, roles.columns, asked->metrics}, out,
                                    error);
    if (!groups->count) {
        fputs("No point is done.\n", out);
        return RS_OK;
    }
    rs_roles_write(groups, &roles, out);
    if (options->best)
        fprintf(out, "The setting with the %s mean %s%s:\n",
                rs_best_is_highest(asked->best) ? "highest" : "lowest",
                rs_metrics[asked->best].name, options->by ? " in each group" : "");
    rs_status status = write_aligned(asked, groups, &roles.columns, out, error);
    if (status == RS_OK && options->best) status = write_pooled_choices(asked, groups, out, error);
    return status;
}

static rs_status show_frame(const request *asked, const rs_frame *frame, FILE *out, rs_error *error)
{
    const rs_show_options *options = asked->options;
    rs_keys keys = asked->by;
    keys.setting |= options->best || !options->by;

    rs_buffer notes = {0};
    note_gaps(asked, frame, &notes);
    rs_groups groups;
    rs_status status =
        options->best ? rs_best_choose(&groups, frame, NULL, &asked->by, asked->best, &notes, error)
                      : rs_groups_make(&groups, frame, NULL, &keys, error);
    if (options->notes) fputs(rs_buffer_text(&notes), options->notes);
    if (status == RS_OK) status = write_groups(asked, &groups, &keys, out, error);
    rs_groups_release(&groups);
    rs_buffer_release(&notes);
    return status;
}

rs_status rs_results_show(const char *path, const rs_show_options *options, FILE *out,
                          rs_error *error)
{
    request asked;
    rs_reader *reader = NULL;
    rs_status status = read_request(&asked, options, error);
    if (status == RS_OK) status = rs_reader_open(&reader, path, error);
    if (status != RS_OK) return status;

    rs_frame frame;
    status = rs_frame_load(&frame, reader, options->all, asked.metrics, error);
    if (status == RS_OK) status = show_frame(&asked, &frame, out, error);
    if (status == RS_OK) status = rs_output_finish(out, error);
    rs_frame_release(&frame);
    rs_reader_close(reader);
    return status;
}
