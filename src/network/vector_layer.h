/* The kernels themselves. One small file for each instruction set includes this. */
#ifndef RS_NETWORK_VECTOR_LAYER_H
#define RS_NETWORK_VECTOR_LAYER_H

#include "base/memory.h"
#include "network/kernels.h"
#include "network/vector_math.h"

enum {
    UNROLL = 4,       /* independent vectors in flight */
    STRIP_ROWS = 256, /* their inputs stay in L1 while the neurons go by */
};

/* `count` vectors of one neuron from `row` on, each with so many lanes. */
INLINE void activate_vectors(vector (*function)(vector), const rs_layer *layer, int64_t neuron,
                             int64_t row, int count, int64_t lanes)
{
    double *out = layer->out + neuron * layer->out_ld + row;
    const double *weights = layer->weights + neuron * layer->inputs;
    vector z[UNROLL];
    for (int64_t u = 0; u < count; u++) z[u] = splat(layer->bias[neuron]);
    if (layer->x) {
        const double *x = layer->x + row;
        for (int64_t d = 0; d < layer->inputs; d++, x += layer->x_ld)
            for (int64_t u = 0; u < count; u++) z[u] += weights[d] * load(x + u * LANES, lanes);
    } else {
        for (int64_t u = 0; u < count; u++) z[u] += load(out + u * LANES, lanes);
    }
#pragma GCC unroll 4
    for (int64_t u = 0; u < count; u++) store(out + u * LANES, function(z[u]), lanes);
}

INLINE void activate_layer(vector (*function)(vector), const rs_layer *shared)
{
    const rs_layer layer = *shared; /* a copy that no store can alias */
    const int64_t step = (int64_t)UNROLL * LANES;
    for (int64_t first = 0; first < layer.rows; first += STRIP_ROWS) {
        int64_t end = rs_min(first + STRIP_ROWS, layer.rows);
        for (int64_t m = 0; m < layer.neurons; m++) {
            int64_t row = first;
            for (; row + step <= end; row += step)
                activate_vectors(function, &layer, m, row, UNROLL, LANES);
            for (; row < end; row += LANES)
                activate_vectors(function, &layer, m, row, 1, end - row);
        }
    }
}

static void activate(rs_activation activation, const rs_layer *layer)
{
    switch (activation) {
    case RS_LOGISTIC: activate_layer(logistic, layer); break;
    case RS_TANH: activate_layer(hyperbolic_tangent, layer); break;
    case RS_ACTIVATION_COUNT: break;
    }
}

#endif
