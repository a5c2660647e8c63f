#include "base/random.h"
#include "check.h"
#include "data/split.h"

enum { ROWS = 41, WIDTH = 3 };

/* The inputs are the square of the row's number, and a constant. */
static rs_table make_table(double values[ROWS][WIDTH], double test_fraction, rs_scale scale)
{
    for (int i = 0; i < ROWS; i++) {
        values[i][0] = i * i;
        values[i][1] = 0.1;
        values[i][2] = -i;
    }
    return (rs_table){.shape = {.rows = ROWS,
                                .inputs = 2,
                                .outputs = 1,
                                .test_fraction = test_fraction,
                                .scale = scale},
                      .values = values[0]};
}

static void sizes_are_rounded(void **state)
{
    (void)state;
    const double fractions[] = {0, 0.001, 0.25, 0.5}, expected[] = {0, 1, 10, 21};
    for (int i = 0; i < 4; i++) {
        rs_table table = {.shape = {.rows = ROWS, .test_fraction = fractions[i]}};
        assert_near((double)rs_split_size(&table, -1, RS_TEST), expected[i], 0);
        assert_near((double)rs_split_size(&table, -1, RS_TRAIN), ROWS - expected[i], 0);
    }
}

static void test_rows_lead_the_shuffle_whatever_trains(void **state)
{
    (void)state;
    double values[ROWS][WIDTH];
    rs_table table = make_table(values, 0.25, RS_SCALE_NONE);
    rs_split split;
    for (int train = 1; train <= 31; train++) {
        rs_shuffle shuffle = rs_shuffle_of(rs_stream_of(train % 3, RS_DRAW_SPLIT), ROWS);
        assert_int_equal(rs_split_make(&split, &table, train % 3, -1, train), RS_FAULT_NONE);
        assert_int_equal(split.count[RS_TEST], 10);
        for (int i = 0; i < 10; i++)
            assert_int_equal(split.rows[RS_TEST][i], rs_shuffle_at(&shuffle, i));
        for (int i = 0; i < train; i++)
            assert_int_equal(split.rows[RS_TRAIN][i], rs_shuffle_at(&shuffle, 10 + i));
        assert_true(split.x_offset[0] == 0 && split.x_scale[0] == 1);
        rs_split_release(&split);
    }
    assert_int_equal(rs_split_make(&split, &table, 1, -1, 32), RS_FAULT_TOO_LARGE);
}

static void a_test_file_keeps_its_rows(void **state)
{
    (void)state;
    double values[ROWS][WIDTH];
    rs_table table = make_table(values, 0, RS_SCALE_MINMAX);
    table.shape.test_file_rows = 6;
    rs_split split;
    rs_shuffle shuffle = rs_shuffle_of(rs_stream_of(7, RS_DRAW_SPLIT), 35);
    assert_int_equal(rs_split_make(&split, &table, 7, -1, 35), RS_FAULT_NONE);
    for (int i = 0; i < 6; i++) assert_int_equal(split.rows[RS_TEST][i], 35 + i);
    for (int i = 0; i < 35; i++)
        assert_int_equal(split.rows[RS_TRAIN][i], rs_shuffle_at(&shuffle, i));
    assert_near(split.x_scale[0], 34 * 34, 0);
    rs_split_release(&split);
}

static void scaling_is_fitted_on_the_rows_in_use(void **state)
{
    (void)state;
    for (rs_scale scale = RS_SCALE_MINMAX; scale <= RS_SCALE_STANDARD; scale++) {
        double values[ROWS][WIDTH], low = INFINITY, high = -INFINITY, sum = 0, squares = 0;
        rs_table table = make_table(values, 0.25, scale);
        rs_split split;
        assert_int_equal(rs_split_make(&split, &table, 3, -1, 8), RS_FAULT_NONE);
        for (int i = 0; i < 8; i++) {
            double x = (values[split.rows[RS_TRAIN][i]][0] - split.x_offset[0]) / split.x_scale[0];
            low = fmin(low, x);
            high = fmax(high, x);
            sum += x;
            squares += x * x;
        }
        assert_near(scale == RS_SCALE_MINMAX ? low : sum / 8, 0, 1e-14);
        assert_near(scale == RS_SCALE_MINMAX ? high : squares / 8, 1, 1e-14);
        assert_true(split.x_offset[1] == 0.1 && split.x_scale[1] == 1);
        rs_split_release(&split);
    }
}

static void a_range_beyond_doubles_is_a_fault(void **state)
{
    (void)state;
    double values[ROWS][WIDTH];
    rs_table table = make_table(values, 0, RS_SCALE_MINMAX);
    values[0][0] = 1e308;
    values[1][0] = -1e308;
    rs_split split;
    assert_int_equal(rs_split_make(&split, &table, 1, -1, ROWS), RS_FAULT_OVERFLOW);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_rounded),
        cmocka_unit_test(test_rows_lead_the_shuffle_whatever_trains),
        cmocka_unit_test(a_test_file_keeps_its_rows),
        cmocka_unit_test(scaling_is_fitted_on_the_rows_in_use),
        cmocka_unit_test(a_range_beyond_doubles_is_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
