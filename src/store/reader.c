#include "store/reader.h"

#include <errno.h>
#include <inttypes.h>

#include "base/memory.h"
#include "store/file.h"
#include "store/runs.h"

enum { CELL_BYTES = RS_MAX_TEXT_WIDTH };

struct rs_reader {
    rs_skeleton skeleton;
    rs_texts texts;
    char *job_text;
    rs_run_record *runs;
    char cells[CELL_BYTES];
};

rs_status rs_reader_open(rs_reader **reader, const char *path, rs_error *error)
{
    *reader = rs_alloc(1, sizeof **reader);
    if (!*reader) return rs_no_memory(error);
    errno = 0;
    rs_status status = rs_skeleton_open(&(*reader)->skeleton, path, error);
    status = rs_file_blame_system(path, status, error);
    if (status != RS_OK) {
        rs_reader_close(*reader);
        *reader = NULL;
    }
    return status;
}

void rs_reader_close(rs_reader *reader)
{
    if (!reader) return;
    rs_skeleton_close(&reader->skeleton);
    rs_texts_release(&reader->texts);
    free(reader->job_text);
    free(reader->runs);
    free(reader);
}

int64_t rs_reader_count(const rs_reader *reader)
{
    return reader->skeleton.layout.length[RS_ALONG_POINT];
}

const rs_texts *rs_reader_texts(const rs_reader *reader)
{
    return &reader->texts;
}

rs_shard rs_reader_shard(const rs_reader *reader)
{
    return reader->skeleton.layout.shard;
}

const rs_skeleton *rs_reader_skeleton(const rs_reader *reader)
{
    return &reader->skeleton;
}

static rs_status check_rows(const rs_reader *reader, int64_t first, int64_t count, rs_error *error)
{
    if (first >= 0 && count >= 0 && first <= rs_reader_count(reader) - count) return RS_OK;
    return rs_invalid(error, "%s has %" PRId64 " rows, counted from 0, and no row %" PRId64,
                      reader->skeleton.path, rs_reader_count(reader),
                      first < 0 ? first : rs_max(first, rs_reader_count(reader)));
}

static rs_status read_column(rs_reader *reader, int column, int64_t first, int64_t count,
                             rs_record *records, rs_error *error)
{
    int width = reader->skeleton.layout.width[column];
    rs_status status = RS_OK;
    for (int64_t done = 0, step; status == RS_OK && done < count; done += step) {
        step = rs_min(count - done, CELL_BYTES / width);
        status =
            rs_skeleton_read(&reader->skeleton, column, first + done, step, reader->cells, error);
        if (status == RS_OK)
            status = rs_column_decode(column, width, reader->cells, step, records + done,
                                      &reader->texts, error);
    }
    return status;
}

/* A pending row may hold part of a result whose saving was cut short. */
static rs_status settle(const rs_file_layout *layout, int64_t row, rs_record *record,
                        rs_error *error)
{
    if (record->spectrum_start > layout->length[RS_ALONG_SV] - record->spectrum_count)
        return rs_invalid(error, "the slice of row %" PRId64 " is outside singular_values", row);
    if (record->status == RS_PENDING) {
        record->result = rs_result_blank(RS_FAULT_NONE);
        record->run = 0;
    } else if (record->run < 1 || record->run > layout->length[RS_ALONG_RUN]) {
        return rs_invalid(error, "row %" PRId64 " names run %d, which has no record", row,
                          record->run);
    } else if ((record->status == RS_DONE) != (record->result.fault == RS_FAULT_NONE)) {
        return rs_invalid(error, "status and error of row %" PRId64 " disagree", row);
    }
    return RS_OK;
}

static bool is_progress(int column)
{
    return column > RS_C_STATUS && (column < RS_C_METRICS || column >= RS_C_SPECTRUM_START);
}

static rs_status read_chunk(rs_reader *reader, int64_t first, int64_t count, bool whole,
                            rs_record *records, rs_error *error)
{
    rs_status status = read_column(reader, RS_C_STATUS, first, count, records, error);
    for (int column = RS_C_ID; status == RS_OK && column < RS_C_ROW_END; column++)
        if (whole ? column != RS_C_STATUS : is_progress(column))
            status = read_column(reader, column, first, count, records, error);
    for (int64_t i = 0; status == RS_OK && i < count; i++)
        status = settle(&reader->skeleton.layout, first + i, &records[i], error);
    return rs_skeleton_blame(&reader->skeleton, status, error);
}

static rs_status read_rows(rs_reader *reader, int64_t first, int64_t count, bool whole,
                           rs_record *records, rs_error *error)
{
    rs_status status = check_rows(reader, first, count, error);
    for (int64_t done = 0; status == RS_OK && done < count; done += RS_CHUNK_ROWS)
        status = read_chunk(reader, first + done, rs_min(count - done, RS_CHUNK_ROWS), whole,
                            records + done, error);
    return status;
}

rs_status rs_reader_read(rs_reader *reader, int64_t first, int64_t count, rs_record *records,
                         rs_error *error)
{
    return read_rows(reader, first, count, true, records, error);
}

rs_status rs_reader_progress(rs_reader *reader, int64_t first, int64_t count, rs_record *records,
                             rs_error *error)
{
    return read_rows(reader, first, count, false, records, error);
}

static rs_status read_states(rs_reader *reader, int64_t first, int64_t count, rs_row_state *states,
                             rs_error *error)
{
    const rs_skeleton *skeleton = &reader->skeleton;
    unsigned char *codes = (unsigned char *)reader->cells;
    unsigned char *in_job = codes + count, *faults = in_job + count;
    rs_status status = rs_skeleton_read(skeleton, RS_C_STATUS, first, count, codes, error);
    if (status == RS_OK)
        status = rs_skeleton_read(skeleton, RS_C_IN_JOB, first, count, in_job, error);
    if (status == RS_OK)
        status = rs_skeleton_read(skeleton, RS_C_ERROR, first, count, faults, error);
    for (int64_t i = 0; status == RS_OK && i < count; i++) {
        if (codes[i] > RS_POINT_FAILED || in_job[i] > 1 || faults[i] > INT8_MAX)
            status = rs_invalid(error, "the state of row %" PRId64 " makes no sense", first + i);
        states[i] = (rs_row_state){codes[i], in_job[i] != 0,
                                   codes[i] == RS_POINT_FAILED ? faults[i] : RS_FAULT_NONE};
    }
    return rs_skeleton_blame(skeleton, status, error);
}

rs_status rs_reader_states(rs_reader *reader, int64_t first, int64_t count, rs_row_state *states,
                           rs_error *error)
{
    rs_status status = check_rows(reader, first, count, error);
    for (int64_t done = 0, step; status == RS_OK && done < count; done += step) {
        step = rs_min(count - done, CELL_BYTES / 3);
        status = read_states(reader, first + done, step, states + done, error);
    }
    return status;
}

rs_status rs_reader_spectrum(rs_reader *reader, const rs_record *record, double *values,
                             rs_error *error)
{
    if (record->status != RS_DONE)
        return rs_invalid(error, "%s: point p%016" PRIx64 " is not done, and has no spectrum",
                          reader->skeleton.path, record->id);
    return rs_skeleton_read(&reader->skeleton, RS_C_SINGULAR_VALUES, record->spectrum_start,
                            record->spectrum_count, values, error);
}

rs_status rs_reader_job_text(rs_reader *reader, const char **text, rs_error *error)
{
    if (!reader->job_text) reader->job_text = rs_h5_get_text(reader->skeleton.file, "job_text");
    *text = reader->job_text;
    if (*text) return RS_OK;
    return rs_skeleton_blame(&reader->skeleton, rs_invalid(error, "job_text is missing"), error);
}

rs_status rs_reader_runs(rs_reader *reader, const rs_run_record **runs, int *count, rs_error *error)
{
    free(reader->runs);
    rs_status status = rs_runs_read(&reader->skeleton, &reader->runs, count, error);
    *runs = reader->runs;
    return status;
}
