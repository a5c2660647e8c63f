#include "plan/plan.h"

#include "base/memory.h"
#include "plan/divide.h"
#include "plan/footprint.h"

/* Below this, a piece is not worth cutting. */
#define SHORTEST_SECONDS 0.05

static int by_precedence(const void *a, const void *b)
{
    const rs_piece *x = a, *y = b;
    if (x->ranks != y->ranks) return x->ranks > y->ranks ? -1 : 1;
    if (x->seconds != y->seconds) return x->seconds > y->seconds ? -1 : 1;
    return (x->first > y->first) - (x->first < y->first);
}

static double core_seconds_of(const rs_piece *pieces, int64_t count)
{
    double sum = 0;
    for (int64_t i = 0; i < count; i++) sum += pieces[i].seconds * pieces[i].ranks;
    return sum;
}

/* Replaces the least of a heap of finishing times. */
static void replace_least(double *heap, int size, double value)
{
    int at = 0;
    for (int child; (child = 2 * at + 1) < size; at = child) {
        if (child + 1 < size && heap[child + 1] < heap[child]) child++;
        if (heap[child] >= value) break;
        heap[at] = heap[child];
    }
    heap[at] = value;
}

/* Sorts the pieces, and gives each in turn to the workers that are free first. Work that is too
 * fine to matter, `filler_seconds` of it, fills the gaps. */
static double wall_seconds_of(rs_piece *pieces, int64_t count, double filler_seconds, int workers,
                              double *heap)
{
    if (count > 0) qsort(pieces, count, sizeof *pieces, by_precedence);
    for (int i = 0; i < workers; i++) heap[i] = 0;
    double wall = (core_seconds_of(pieces, count) + filler_seconds) / workers;
    for (int64_t i = 0; i < count; i++) {
        for (int member = 0; member < rs_min(pieces[i].ranks, workers); member++) {
            wall = fmax(wall, heap[0] + pieces[i].seconds);
            replace_least(heap, workers, heap[0] + pieces[i].seconds);
        }
    }
    return wall;
}

typedef struct {
    const rs_families *families;
    rs_divider divider;
    int64_t *long_families; /* their first entries */
    int64_t long_count, long_capacity;
    double *heap;
} planner;

static rs_status divide_long_families(planner *p, int64_t short_count, double longest_seconds,
                                      rs_error *error)
{
    rs_status status = RS_OK;
    p->divider.count = short_count;
    for (int64_t i = 0; status == RS_OK && i < p->long_count; i++) {
        rs_shape family = rs_families_shape(p->families, p->long_families[i]);
        status = rs_divide(&p->divider, &family, longest_seconds, error);
    }
    return status;
}

/* Cutting a family repeats its QR, and a team is less efficient than its ranks apart. So several
 * limits on a piece's time are tried, and a lower one must end the sweep clearly sooner. */
static rs_status balance(planner *p, double fair_seconds, rs_error *error)
{
    static const double limits[] = {INFINITY, 16, 8, 4, 3, 2, 1.6, 1.3, 1.1, 1, 0.8, 0.6, 0.4};
    rs_divider *divider = &p->divider;
    int64_t short_count = divider->count;
    double filler = core_seconds_of(divider->pieces, short_count), peak = divider->peak_bytes;
    double best_wall = INFINITY, best_limit = INFINITY;
    for (int i = 0; i < RS_COUNT(limits); i++) {
        double limit = fmax(limits[i] * fair_seconds, SHORTEST_SECONDS);
        rs_status status = divide_long_families(p, short_count, limit, error);
        if (status != RS_OK) return status;
        double wall = wall_seconds_of(divider->pieces + short_count, divider->count - short_count,
                                      filler, divider->machine->workers, p->heap);
        if (wall > 0.96 * best_wall) continue;
        best_wall = wall;
        best_limit = limit;
    }
    divider->peak_bytes = peak;
    return divide_long_families(p, short_count, best_limit, error);
}

/* Divides, as memory alone requires, the families that take no more than `long_seconds`, and lists
 * the others. */
static rs_status divide_short_families(planner *p, double long_seconds, int64_t *family_count,
                                       rs_error *error)
{
    rs_divider *divider = &p->divider;
    divider->count = *family_count = 0;
    divider->peak_bytes = 0;
    for (int64_t first = 0; first < p->families->count; ++*family_count) {
        rs_shape family = rs_families_shape(p->families, first);
        int64_t before = divider->count;
        double peak = divider->peak_bytes;
        rs_status status = rs_divide(divider, &family, INFINITY, error);
        if (status != RS_OK) return status;
        if (core_seconds_of(divider->pieces + before, divider->count - before) > long_seconds) {
            if (!rs_reserve(&p->long_families, &p->long_capacity, p->long_count + 1, sizeof first))
                return rs_no_memory(error);
            p->long_families[p->long_count++] = first;
            divider->count = before;
            divider->peak_bytes = peak;
        }
        first += family.count;
    }
    return RS_OK;
}

static rs_status divide_all(planner *p, rs_plan_of_work *plan, rs_error *error)
{
    rs_divider *divider = &p->divider;
    int workers = divider->machine->workers;
    rs_status status = divide_short_families(p, INFINITY, &plan->family_count, error);
    double fair_seconds = core_seconds_of(divider->pieces, divider->count) / workers, longest = 0;
    double long_seconds = fmax(0.25 * fair_seconds, SHORTEST_SECONDS);
    for (int64_t i = 0; i < divider->count; i++)
        longest = fmax(longest, divider->pieces[i].seconds * divider->pieces[i].ranks);
    if (status == RS_OK && workers > 1 && longest > long_seconds) {
        status = divide_short_families(p, long_seconds, &plan->family_count, error);
        if (status == RS_OK) status = balance(p, fair_seconds, error);
    }
    plan->pieces = divider->pieces;
    plan->piece_count = divider->count;
    plan->peak_bytes = fmax(divider->peak_bytes, divider->base_bytes);
    plan->core_seconds = core_seconds_of(plan->pieces, plan->piece_count);
    plan->wall_seconds = wall_seconds_of(plan->pieces, plan->piece_count, 0, workers, p->heap);
    return status;
}

rs_status rs_plan_make(rs_plan_of_work *plan, const rs_points *points, const rs_machine *machine,
                       rs_error *error)
{
    *plan = (rs_plan_of_work){.reference = machine->route == RS_ROUTE_REFERENCE};
    rs_families families;
    bool ok = rs_families_sort(&families, points);
    if (ok && !plan->reference)
        ok =
            rs_families_probe(&families, machine->probe_share / machine->workers, machine->kernels);
    planner p = {.families = &families,
                 .divider = {.machine = machine,
                             .entries = families.entries,
                             .base_bytes = rs_footprint_base(points->catalog)},
                 .heap = rs_alloc(machine->workers, sizeof(double))};
    plan->point_count = families.count;
    plan->points = rs_alloc(families.count, sizeof *plan->points);

    rs_status status = ok && p.heap && plan->points ? RS_OK : rs_no_memory(error);
    if (status == RS_OK) status = divide_all(&p, plan, error);
    for (int64_t i = 0; status == RS_OK && i < families.count; i++)
        plan->points[i] = families.entries[i].index;
    free(p.long_families);
    free(p.heap);
    rs_families_release(&families);
    if (status != RS_OK) rs_plan_release(plan);
    return status;
}

void rs_plan_release(rs_plan_of_work *plan)
{
    free(plan->points);
    free(plan->pieces);
    *plan = (rs_plan_of_work){0};
}
