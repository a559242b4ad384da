#include "model/curve.h"

#include <criterion/criterion.h>
#include <string.h>

Test(curve, a_range_holds_above_its_size)
{
    curve c;

    cr_assert(curve_parse("1000:5:0.5; 0:1;4e+05:7", false, &c, NULL));
    cr_expect_eq(curve_at(&c, 0), 1);
    cr_expect_eq(curve_at(&c, 1000), 1);
    cr_expect_eq(curve_at(&c, 1002), 506);
    cr_expect_eq(curve_at(&c, 400001), 7);
}

Test(curve, malformed_ranges_are_named)
{
    const char *bad[] = {"0:1;x", "0:1:2:3", "-1:2", "0:1;2", "0:nan", "0:1us"};
    curve c;
    problem why;

    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        cr_expect_not(curve_parse(bad[i], false, &c, &why), "%s", bad[i]);
        cr_expect(strstr(why.text, "SIZE:VALUE"));
    }
}

Test(curve, times_may_have_simgrids_units)
{
    curve c;

    cr_assert(curve_parse("0:2us:1ps;10:3ms:0s", true, &c, NULL));
    cr_expect_float_eq(curve_at(&c, 10), 2.00001e-6, 1e-18);
    cr_expect_float_eq(curve_at(&c, 11), 3e-3, 1e-15);
    cr_expect_not(curve_parse("0:2u", true, &c, NULL));
}
