#include "plan/divide.h"

#include <inttypes.h>

#include "base/memory.h"
#include "plan/footprint.h"

/* A piece, and what it takes on each of its ranks. */
typedef struct {
    rs_piece piece;
    double bytes;
} option;

static rs_route route_on(const rs_divider *divider, int ranks)
{
    if (ranks > 1) return RS_ROUTE_SCALAPACK;
    return divider->machine->route == RS_ROUTE_REFERENCE ? RS_ROUTE_REFERENCE : RS_ROUTE_LAPACK;
}

static option option_of(const rs_divider *divider, const rs_shape *shape, int ranks)
{
    const rs_machine *machine = divider->machine;
    rs_route route = route_on(divider, ranks);
    rs_footprint footprint =
        rs_footprint_of(shape, route, ranks, machine->memory_bytes - divider->base_bytes);
    return (option){.piece = {.seconds = rs_cost_seconds(shape, route, ranks, &machine->rates),
                              .first = (uint32_t)(shape->entries - divider->entries),
                              .count = (uint32_t)shape->count,
                              .slab_rows = (int32_t)rs_min(footprint.slab_rows, 1 << 30),
                              .ranks = ranks},
                    .bytes = divider->base_bytes + footprint.bytes};
}

static bool fits(const rs_divider *divider, option o)
{
    return o.bytes <= divider->machine->memory_bytes && o.piece.count <= RS_MOST_PIECE_POINTS;
}

static rs_status append(rs_divider *divider, option o, rs_error *error)
{
    if (!rs_reserve(&divider->pieces, &divider->capacity, divider->count + 1, sizeof o.piece))
        return rs_no_memory(error);
    divider->pieces[divider->count++] = o.piece;
    divider->peak_bytes = fmax(divider->peak_bytes, o.bytes);
    return RS_OK;
}

static rs_status refuse(const rs_divider *divider, const rs_shape *shape, rs_error *error)
{
    return rs_invalid(error,
                      "a point with N = %" PRId64 " and %" PRId64
                      " columns needs %s of memory, and a rank has %s",
                      shape->rows, shape->columns,
                      rs_bytes_text(option_of(divider, shape, 1).bytes).text,
                      rs_bytes_text(divider->machine->memory_bytes).text);
}

static option run_of(const rs_divider *divider, const rs_shape *family, int64_t first, int64_t end)
{
    rs_shape part = rs_shape_part(family, first, end - first);
    return option_of(divider, &part, 1);
}

/* The longest run of points from `first` on that one rank can take. Time never parts the points of
 * one H, which would only repeat its SVD. */
static option longest_run(const rs_divider *divider, const rs_shape *family, int64_t first,
                          double longest_seconds)
{
    int64_t matrix_end = rs_shape_matrix_end(family, first);
    int64_t good = first + 1, bad = rs_min(family->count, first + RS_MOST_PIECE_POINTS) + 1;
    while (bad - good > 1) {
        int64_t end = (good + bad) / 2;
        option o = run_of(divider, family, first, end);
        if (fits(divider, o) && (end <= matrix_end || o.piece.seconds <= longest_seconds))
            good = end;
        else
            bad = end;
    }
    while (good > matrix_end && rs_shape_matrix_end(family, good - 1) > good) good--;
    return run_of(divider, family, first, good);
}

rs_status rs_divide(rs_divider *divider, const rs_shape *family, double longest_seconds,
                    rs_error *error)
{
    option whole = option_of(divider, family, 1);
    if (fits(divider, whole) && whole.piece.seconds <= longest_seconds)
        return append(divider, whole, error);

    rs_status status = RS_OK;
    for (int64_t first = 0; status == RS_OK && first < family->count;) {
        option o = longest_run(divider, family, first, longest_seconds);
        rs_shape part = rs_shape_part(family, first, o.piece.count);
        status = fits(divider, o) ? append(divider, o, error) : refuse(divider, &part, error);
        first += o.piece.count;
    }
    return status;
}
