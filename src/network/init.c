#include "network/init.h"

#include <math.h>

#include "base/memory.h"
#include "base/random.h"

static void draw_signed(uint64_t seed, rs_purpose purpose, int64_t neuron, int64_t count,
                        double scale, double *out)
{
    rs_random_uniform(rs_stream_of(seed, purpose), neuron, count, out, 1);
    for (int64_t i = 0; i < count; i++) out[i] = scale * (2 * out[i] - 1);
}

static void draw_uniform(const rs_init_options *options, int64_t neuron, int64_t inputs,
                         double *weights, double *bias)
{
    draw_signed(options->seed, RS_DRAW_WEIGHTS, neuron, inputs, options->lambda, weights);
    draw_signed(options->seed, RS_DRAW_BIAS, neuron, 1, options->lambda, bias);
}

static void draw_normal(const rs_init_options *options, int64_t neuron, int64_t inputs,
                        double *weights, double *bias)
{
    rs_random_normal(rs_stream_of(options->seed, RS_DRAW_WEIGHTS), neuron, inputs, weights, 1);
    rs_random_normal(rs_stream_of(options->seed, RS_DRAW_BIAS), neuron, 1, bias, 1);
    for (int64_t d = 0; d < inputs; d++) weights[d] *= options->lambda;
    *bias *= options->lambda;
}

/* Dudek's rule: the weights sum to a slope between ln((1-r)/r) and s times that, of either sign. */
static void draw_dudek(const rs_init_options *options, int64_t neuron, int64_t inputs,
                       double *weights, double *bias)
{
    double u[2], sum = 0;
    rs_random_uniform(rs_stream_of(options->seed, RS_DRAW_SLOPE), neuron, 2, u, 1);
    double slope = log((1 - options->r) / options->r) * (1 + (options->s - 1) * u[0]);
    if (u[1] < 0.5) slope = -slope;

    draw_signed(options->seed, RS_DRAW_WEIGHTS, neuron, inputs, 1, weights);
    for (int64_t d = 0; d < inputs; d++) sum += weights[d];
    if (sum == 0) sum = 0x1p-52; /* one step of the draws */
    for (int64_t d = 0; d < inputs; d++) weights[d] *= slope / sum;
    *bias = 0;
}

static const rs_initialiser initialisers[] = {
    {.name = "uniform", .uses = RS_USES_LAMBDA | RS_USES_ANCHOR, .draw = draw_uniform},
    {.name = "normal", .uses = RS_USES_LAMBDA | RS_USES_ANCHOR, .draw = draw_normal},
    {.name = "dudek",
     .uses = RS_USES_R_AND_S | RS_USES_ANCHOR,
     .default_anchor = RS_ANCHOR_CUBE,
     .draw = draw_dudek},
};

const rs_initialiser *rs_initialiser_at(int index)
{
    return index < RS_COUNT(initialisers) ? &initialisers[index] : NULL;
}

static void draw_anchor(const rs_init_options *options, const rs_samples *samples, int64_t neuron,
                        double *anchor)
{
    rs_stream stream = rs_stream_of(options->seed, RS_DRAW_ANCHOR);
    rs_random_uniform(stream, neuron, samples->inputs, anchor, 1);
    if (options->anchor != RS_ANCHOR_SAMPLE) return;
    int64_t row = (int64_t)(anchor[0] * (double)samples->count[RS_TRAIN]);
    rs_samples_inputs(samples, RS_TRAIN, row, 1, anchor, 1);
}

rs_fault rs_init_draw(const rs_initialiser *init, const rs_init_options *options,
                      const rs_samples *samples, int64_t neurons, double *weights, double *bias)
{
    int64_t inputs = samples->inputs;
    double *anchor = rs_alloc_doubles(inputs, 1);
    if (!anchor) return RS_FAULT_NO_MEMORY;
    for (int64_t m = 0; m < neurons; m++, weights += inputs) {
        init->draw(options, m, inputs, weights, &bias[m]);
        if (options->anchor == RS_ANCHOR_NONE) continue;
        draw_anchor(options, samples, m, anchor);
        bias[m] = 0;
        for (int64_t d = 0; d < inputs; d++) bias[m] -= weights[d] * anchor[d];
    }
    free(anchor);
    return RS_FAULT_NONE;
}
