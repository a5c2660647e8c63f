#include "plan/divide.h"

#include "base/memory.h"
#include "plan/timeline.h"

static rs_status append(rs_divider *divider, const rs_shape *shape, rs_option o, rs_error *error)
{
    if (!rs_reserve(&divider->pieces, &divider->capacity, divider->count + 1, sizeof(rs_piece)))
        return rs_no_memory(error);
    divider->pieces[divider->count++] =
        (rs_piece){.seconds = o.seconds,
                   .first = (uint32_t)(shape->entries - divider->entries),
                   .count = (uint32_t)shape->count,
                   .slab_rows = (int32_t)o.slab_rows,
                   .ranks = o.ranks};
    divider->peak_bytes = fmax(divider->peak_bytes, o.bytes);
    return RS_OK;
}

/* The longest run of points from `first` on that so many ranks can take. Time never parts the
 * points of one H, which would only repeat its SVD. */
static rs_shape longest_run(const rs_router *router, const rs_shape *family, int64_t first,
                            int ranks, double longest_seconds)
{
    int64_t matrix_end = rs_shape_matrix_end(family, first);
    int64_t good = first + 1, bad = rs_min(family->count, first + RS_MOST_PIECE_POINTS) + 1;
    while (bad - good > 1) {
        int64_t end = (good + bad) / 2;
        rs_shape run = rs_shape_part(family, first, end - first);
        rs_option o = rs_route_on(router, &run, ranks);
        if (o.fits && (end <= matrix_end || o.seconds <= longest_seconds))
            good = end;
        else
            bad = end;
    }
    while (good > matrix_end && rs_shape_matrix_end(family, good - 1) > good) good--;
    return rs_shape_part(family, first, good - first);
}

/* Each run gets the ranks that its first point needs. */
static rs_status cut(rs_divider *divider, const rs_shape *family, double longest_seconds,
                     rs_error *error)
{
    const rs_router *router = &divider->router;
    rs_status status = RS_OK;
    for (int64_t first = 0; status == RS_OK && first < family->count;) {
        rs_shape point = rs_shape_part(family, first, 1);
        rs_option o = rs_route_choose(router, &point, longest_seconds);
        if (!o.fits) return rs_route_refuse(router, &point, error);
        rs_shape run = longest_run(router, family, first, o.ranks, longest_seconds);
        status = append(divider, &run, rs_route_choose(router, &run, longest_seconds), error);
        first += run.count;
    }
    return status;
}

/* Whether the family in one piece is both soon enough and less work than in these. */
static bool beats(rs_option whole, const rs_piece *pieces, int64_t count, double longest_seconds)
{
    for (int64_t i = 0; i < count; i++) longest_seconds = fmax(longest_seconds, pieces[i].seconds);
    return whole.seconds <= longest_seconds &&
           whole.seconds * whole.ranks < rs_timeline_core_seconds(pieces, count);
}

rs_status rs_divide(rs_divider *divider, const rs_shape *family, double longest_seconds,
                    rs_error *error)
{
    rs_option whole = {0};
    if (family->count <= RS_MOST_PIECE_POINTS)
        whole = rs_route_choose(&divider->router, family, longest_seconds);
    if (whole.fits && whole.ranks == 1 && whole.seconds <= longest_seconds)
        return append(divider, family, whole, error);

    int64_t before = divider->count;
    double peak_bytes = divider->peak_bytes;
    rs_status status = cut(divider, family, longest_seconds, error);
    if (status != RS_OK || !whole.fits ||
        !beats(whole, divider->pieces + before, divider->count - before, longest_seconds))
        return status;
    divider->count = before;
    divider->peak_bytes = peak_bytes;
    return append(divider, family, whole, error);
}
