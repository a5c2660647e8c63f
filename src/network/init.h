/* The initialisers: rules for drawing hidden weights. */
#ifndef RS_NETWORK_INIT_H
#define RS_NETWORK_INIT_H

#include "base/fault.h"
#include "data/samples.h"

typedef enum { RS_ANCHOR_NONE, RS_ANCHOR_CUBE, RS_ANCHOR_SAMPLE } rs_anchor;

/* The parameters and data that an initialiser reads. */
enum {
    RS_USES_LAMBDA = 1,
    RS_USES_R_AND_S = 2,
    RS_USES_ANCHOR = 4,
    RS_USES_NEIGHBOURS = 8,
    RS_USES_CANDIDATES = 16,
    RS_USES_TARGETS = 32,
};

typedef struct {
    uint64_t seed;
    double lambda, r, s;
    rs_anchor anchor;
} rs_init_options;

typedef struct {
    const char *name;
    unsigned uses;
    rs_anchor default_anchor;
    /* Draws one neuron: `inputs` weights, and the bias that it has without an anchor. */
    void (*draw)(const rs_init_options *options, int64_t neuron, int64_t inputs, double *weights,
                 double *bias);
} rs_initialiser;

/* NULL past the last. The first is the default. */
const rs_initialiser *rs_initialiser_at(int index);

/* Draws `neurons` rows of `weights` (row-major) and `bias`. A neuron is the same however many
 * follow it. */
rs_fault rs_init_draw(const rs_initialiser *init, const rs_init_options *options,
                      const rs_samples *samples, int64_t neurons, double *weights, double *bias);

#endif
