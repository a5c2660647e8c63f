#include "data/split.h"

#include "base/memory.h"
#include "base/random.h"

int64_t rs_split_size(const rs_table *table, int64_t fold, rs_part part)
{
    (void)fold;
    const rs_table_shape *shape = &table->shape;
    int64_t test = shape->test_file_rows;
    if (!test && shape->test_fraction > 0)
        test = rs_max(1, llround(shape->test_fraction * (double)shape->rows));
    if (part == RS_VALIDATION) return 0;
    return part == RS_TEST ? test : shape->rows - test;
}

/* The test rows lead the shuffle, so they do not depend on how many rows train. */
static void choose_rows(rs_split *split, const rs_table_shape *shape, uint64_t data_seed)
{
    int64_t pool = shape->rows - shape->test_file_rows, next = 0;
    rs_shuffle shuffle = rs_shuffle_of(rs_stream_of(data_seed, RS_DRAW_SPLIT), pool);
    for (int64_t i = 0; i < split->count[RS_TEST]; i++)
        split->rows[RS_TEST][i] =
            shape->test_file_rows ? pool + i : rs_shuffle_at(&shuffle, next++);
    for (int64_t i = 0; i < split->count[RS_TRAIN]; i++)
        split->rows[RS_TRAIN][i] = rs_shuffle_at(&shuffle, next++);
}

static const double *train_row(const rs_split *split, const rs_table *table, int64_t i)
{
    return table->values + split->rows[RS_TRAIN][i] * (table->shape.inputs + table->shape.outputs);
}

/* A running mean cannot overflow, and that of a constant is exact. It stays 0 if no value is known.
 */
static bool fit_fill(rs_split *split, const rs_table *table)
{
    double *mean = split->x_fill, *known = rs_alloc(table->shape.inputs, sizeof *known);
    if (!known) return false;
    for (int64_t i = 0; i < split->count[RS_TRAIN]; i++) {
        const double *row = train_row(split, table, i);
        for (int64_t d = 0; d < table->shape.inputs; d++) {
            if (isnan(row[d])) continue;
            known[d]++;
            mean[d] += row[d] / known[d] - mean[d] / known[d];
        }
    }
    free(known);
    return true;
}

/* Leaves the least value in x_offset, and the range in x_scale. */
static void fit_range(rs_split *split, const rs_table *table)
{
    double *low = split->x_offset, *high = split->x_scale;
    for (int64_t i = 0; i < split->count[RS_TRAIN]; i++) {
        const double *row = train_row(split, table, i);
        for (int64_t d = 0; d < table->shape.inputs; d++) {
            double x = rs_split_input(split, row, d);
            if (!i || x < low[d]) low[d] = x;
            if (!i || x > high[d]) high[d] = x;
        }
    }
    for (int64_t d = 0; d < table->shape.inputs; d++) high[d] -= low[d];
}

/* Turns least value and range into mean and standard deviation. Welford's sums are taken in units
 * of the range, where squares can neither overflow nor vanish. */
static bool fit_moments(rs_split *split, const rs_table *table)
{
    int64_t inputs = table->shape.inputs, count = split->count[RS_TRAIN];
    double *mean = rs_alloc(2 * inputs, sizeof *mean);
    if (!mean) return false;
    double *squares = mean + inputs;
    for (int64_t i = 0; i < count; i++) {
        const double *row = train_row(split, table, i);
        for (int64_t d = 0; d < inputs; d++) {
            if (split->x_scale[d] == 0) continue;
            double unit = (rs_split_input(split, row, d) - split->x_offset[d]) / split->x_scale[d];
            double step = unit - mean[d];
            mean[d] += step / (double)(i + 1);
            squares[d] += step * (unit - mean[d]);
        }
    }
    for (int64_t d = 0; d < inputs && count; d++) {
        split->x_offset[d] += mean[d] * split->x_scale[d];
        split->x_scale[d] *= sqrt(squares[d] / (double)count);
    }
    free(mean);
    return true;
}

static rs_fault fit_scaling(rs_split *split, const rs_table *table)
{
    rs_scale scale = table->shape.scale;
    if (!fit_fill(split, table)) return RS_FAULT_NO_MEMORY;
    if (scale != RS_SCALE_NONE) fit_range(split, table);
    if (scale == RS_SCALE_STANDARD && !fit_moments(split, table)) return RS_FAULT_NO_MEMORY;
    for (int64_t d = 0; d < table->shape.inputs; d++) {
        if (!isfinite(split->x_scale[d])) return RS_FAULT_OVERFLOW;
        if (split->x_scale[d] == 0) split->x_scale[d] = 1;
    }
    return RS_FAULT_NONE;
}

rs_fault rs_split_make(rs_split *split, const rs_table *table, uint64_t data_seed, int64_t fold,
                       int64_t train_rows)
{
    *split = (rs_split){0};
    if (train_rows > rs_split_size(table, fold, RS_TRAIN)) return RS_FAULT_TOO_LARGE;
    split->x_offset = rs_alloc(table->shape.inputs, sizeof(double));
    split->x_scale = rs_alloc(table->shape.inputs, sizeof(double));
    split->x_fill = rs_alloc(table->shape.inputs, sizeof(double));
    bool allocated = split->x_offset && split->x_scale && split->x_fill;
    for (rs_part part = RS_TRAIN; part < RS_PART_COUNT; part++) {
        split->count[part] = part == RS_TRAIN ? train_rows : rs_split_size(table, fold, part);
        split->rows[part] = rs_alloc(split->count[part], sizeof(int64_t));
        allocated = allocated && split->rows[part];
    }
    if (allocated) choose_rows(split, &table->shape, data_seed);
    rs_fault fault = allocated ? fit_scaling(split, table) : RS_FAULT_NO_MEMORY;
    if (fault != RS_FAULT_NONE) rs_split_release(split);
    return fault;
}

void rs_split_release(rs_split *split)
{
    for (int part = 0; part < RS_PART_COUNT; part++) free(split->rows[part]);
    free(split->x_offset);
    free(split->x_scale);
    free(split->x_fill);
    *split = (rs_split){0};
}
