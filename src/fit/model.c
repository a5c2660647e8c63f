#include "fit/model.h"

#include <string.h>

#include "solve/blas.h"

enum { TILE_ROWS = 256, TILE_COLUMNS = 64 };

static double *copy_of(const double *values, int64_t count)
{
    double *copy = rs_alloc_doubles(count, 1);
    return copy ? memcpy(copy, values, count * sizeof *copy) : NULL;
}

bool rs_model_take(rs_model *model, rs_setup *setup, const rs_point *point, const double *beta)
{
    const rs_samples *samples = &setup->samples;
    int64_t inputs = samples->inputs, outputs = samples->outputs, columns = rs_point_columns(point);
    *model = (rs_model){.network = setup->network,
                        .outputs = outputs,
                        .beta = rs_matrix_of(copy_of(beta, columns * outputs), columns, outputs),
                        .y_offset = copy_of(setup->y_offset, outputs),
                        .x_offset = copy_of(samples->split.x_offset, inputs),
                        .x_scale = copy_of(samples->split.x_scale, inputs),
                        .names = (char **)rs_alloc(inputs + outputs, sizeof(char *))};
    setup->network = (rs_network){0};
    bool ok =
        model->beta.values && model->y_offset && model->x_offset && model->x_scale && model->names;
    for (int64_t i = 0; ok && i < inputs + outputs; i++) {
        model->names[i] = strdup(samples->table->names[i]);
        ok = model->names[i];
    }
    return ok;
}

static void scale_rows(const rs_model *model, const double *x, rs_matrix scaled)
{
    for (int64_t i = 0; i < scaled.rows; i++) {
        for (int64_t d = 0; d < scaled.columns; d++) {
            double value = x[i * scaled.columns + d];
            if (isnan(value) && model->x_fill) value = model->x_fill[d];
            *rs_at(scaled, i, d) = (value - model->x_offset[d]) / model->x_scale[d];
        }
    }
}

/* `y` is outputs × rows, which is the caller's row-major array. */
static void apply_tile(const rs_model *model, rs_matrix scaled, rs_matrix tile, rs_matrix y)
{
    rs_matrix_zero(y);
    for (int64_t first = 0; first < model->beta.rows; first += TILE_COLUMNS) {
        int64_t columns = rs_min(TILE_COLUMNS, model->beta.rows - first);
        rs_matrix h = rs_part_of(tile, 0, 0, scaled.rows, columns);
        rs_network_fill(&model->network, scaled, first, h);
        rs_gemm('T', 'T', 1, rs_rows(model->beta, first, columns), h, 1, y);
    }
    for (int64_t i = 0; i < y.columns; i++)
        for (int64_t o = 0; o < y.rows; o++) *rs_at(y, o, i) += model->y_offset[o];
}

bool rs_model_apply(const rs_model *model, const double *x, int64_t rows, double *y)
{
    int64_t inputs = model->network.inputs, outputs = model->outputs;
    rs_matrix scaled = rs_matrix_alloc(rs_min(rows, TILE_ROWS), inputs);
    rs_matrix tile = rs_matrix_alloc(scaled.rows, TILE_COLUMNS);
    bool ok = scaled.values && tile.values;
    for (int64_t first = 0; ok && first < rows; first += TILE_ROWS) {
        scaled.rows = rs_min(TILE_ROWS, rows - first);
        scale_rows(model, x + first * inputs, scaled);
        apply_tile(model, scaled, tile, rs_matrix_of(y + first * outputs, outputs, scaled.rows));
    }
    free(scaled.values);
    free(tile.values);
    return ok;
}

void rs_model_release(rs_model *model)
{
    for (int64_t i = 0; model->names && i < model->network.inputs + model->outputs; i++)
        free(model->names[i]);
    free((void *)model->names);
    rs_network_release(&model->network);
    free(model->beta.values);
    free(model->y_offset);
    free(model->x_offset);
    free(model->x_scale);
    free(model->x_fill);
    *model = (rs_model){0};
}
