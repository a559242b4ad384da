/* Records as JSON, against texts written by hand. */
#include "base/codec.h"

#include <criterion/criterion.h>
#include <math.h>

typedef enum {
    RED,
    DARK_BLUE
} colour;
ENUM(colour, "red", "dark-blue")

RECORD(point, FIELD(int, x) FIELD(double, y))
RECORD(range, FIELD(int64_t, from) NULLABLE(int64_t, to))
LIST(int_list)

// clang-format off
RECORD(sample,
    FIELD(string, for_)
    FIELD(bool, flag)
    FIELD(colour, colour)
    INLINE(range, range)
    FIELD(point_list, points)
    FIELD(int_list_list, rows)
    FIELD(double_map, shares)
    OPTIONAL(string, remark)
    OPTIONAL(double, ratio)
    OPTIONAL_INLINE(point, origin))
// clang-format on

#define LEAST                                                                                      \
    "{\"for\":\"\",\"flag\":false,\"colour\":\"red\",\"from\":0,\"to\":null,\"points\":[],"        \
    "\"rows\":[],\"shares\":{}}\n"
#define FULL                                                                                       \
    "{\"for\":\"a\\\"b\",\"flag\":true,\"colour\":\"dark-blue\",\"from\":9007199254740993,"        \
    "\"to\":0,\"points\":[{\"x\":1,\"y\":0.5},{\"x\":-2,\"y\":0.10000000000000001}],"              \
    "\"rows\":[[],[7,8]],\"shares\":{\"z\":1.0,\"a\":2.0},\"remark\":\"e\",\"ratio\":0.0,"         \
    "\"x\":3,\"y\":4.0}\n"

static sample decoded(const char *text)
{
    g_autoptr(GError) error = NULL;
    sample s;

    memset(&s, 0xff, sizeof s);
    cr_assert(record_from_text(sample_type(), text, strlen(text), &s, &error), "%s", text);
    return s;
}

static void expect_line(const record_type *type, const void *value, const char *expected)
{
    g_autofree char *line = record_to_line(type, value);
    cr_expect_str_eq(line, expected);
}

Test(codec, writes_fields_in_order)
{
    sample s = {"a\"b",
                true,
                DARK_BLUE,
                {9007199254740993, KEEP(int64_t, 0)},
                .remark = "e",
                .ratio = KEEP(double, 0),
                .origin = KEEP(point, {3, 4})};

    APPEND(s.points, {1, 0.5});
    APPEND(s.points, {-2, 0.1});
    APPEND(s.rows, {0});
    APPEND(s.rows, {.at = (int[]){7, 8}, .count = 2});
    APPEND(s.shares, {"z", 1});
    APPEND(s.shares, {"a", 2});
    expect_line(sample_type(), &s, FULL);
    expect_line(sample_type(), &(sample){.for_ = ""}, LEAST);
}

Test(codec, reads_what_it_writes)
{
    sample full = decoded(FULL), least = decoded(LEAST);

    cr_expect(full.colour == DARK_BLUE && full.range.from == 9007199254740993);
    cr_expect(full.points.at[1].y == 0.1 && full.rows.at[1].at[1] == 8 && full.origin->y == 4);
    cr_expect(*MAP_FIND(full.shares, "a") == 2 && !MAP_FIND(full.shares, "b"));
    cr_expect(!least.range.to && !least.remark && !least.ratio && !least.origin);
    expect_line(sample_type(), &full, FULL);
    expect_line(sample_type(), &least, LEAST);
}

Test(codec, names_the_field_that_is_wrong)
{
    static const char *const cases[][3] = {
        {"\"flag\":true,", "", "the field 'flag' is missing"},
        {"\"for\"", "\"for_\"", "the field 'for' is missing"},
        {"\"to\":0,", "", "the field 'to' is missing"},
        {",\"y\":4.0", "", "the field 'y' is missing"},
        {"\"x\":3,", "", "the field 'x' is missing"},
        {"\"x\":-2,", "", "the field 'points[1].x' is missing"},
        {"true", "1", "the field 'flag' is not true or false"},
        {"-2", "2.5", "the field 'points[1].x' is not an integer of 32 bits"},
        {"7,8", "7,2147483648", "the field 'rows[1][1]' is not an integer of 32 bits"},
        {"9007199254740993", "null", "the field 'from' is not an integer"},
        {"2.0", "\"2\"", "the field 'shares.a' is not a number"},
        {"\"e\"", "5", "the field 'remark' is not a string"},
        {"dark-blue", "green", "the field 'colour' has an unknown value"},
        {"[7,8]", "{}", "the field 'rows[1]' is not an array"},
        {"{\"x\":1,\"y\":0.5}", "[]", "the field 'points[0]' is not an object"},
        {FULL, "[]", "the JSON is not an object"},
        {"}\n", "", "the text is not JSON"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(FULL);
        g_autoptr(GError) error = NULL;
        sample s;

        cr_assert_eq(g_string_replace(text, cases[i][0], cases[i][1], 1), 1);
        cr_assert_not(record_from_text(sample_type(), text->str, text->len, &s, &error));
        cr_expect(g_str_has_prefix(error->message, cases[i][2]), "%s", error->message);
    }
}

RECORD(total, OPTIONAL(int64_t, bytes) OPTIONAL(double, bytes_))

Test(codec, an_integer_overflows_into_a_double_of_the_same_name)
{
    const char *small = "{\"bytes\":8}", *large = "{\"bytes\":1e30}";
    total t;

    cr_assert(record_from_text(total_type(), small, strlen(small), &t, NULL));
    cr_expect(*t.bytes == 8);
    cr_assert(record_from_text(total_type(), large, strlen(large), &t, NULL));
    cr_expect(!t.bytes && *t.bytes_ == 1e30);
}

Test(codec, takes_whole_numbers_and_ignores_unknown_fields)
{
    static const char text[] = "{\"later\":[1],\"y\":2,\"x\":1}";
    point p;

    cr_assert(record_from_text(point_type(), text, strlen(text), &p, NULL));
    cr_expect(p.x == 1 && p.y == 2);
}

RECORD(odd, FIELD(string, path) FIELD(double, needed) OPTIONAL(double, spare))

Test(codec, writes_only_valid_json)
{
    expect_line(odd_type(), &(odd){"caf\xe9", NAN, KEEP(double, INFINITY)},
                "{\"path\":\"caf\uFFFD\",\"needed\":null}\n");
}

RECORD(common, FIELD(point, settings) FIELD(int, version))
RECORD(extended, INLINE(common, common) FIELD(range, settings))

Test(codec, merges_records_of_one_name)
{
    expect_line(extended_type(), &(extended){{{1, 2}, 3}, {.from = 4}},
                "{\"settings\":{\"x\":1,\"y\":2.0,\"from\":4,\"to\":null},\"version\":3}\n");
}

Test(record, a_copy_of_a_list_outlasts_its_growth)
{
    int_list numbers = {0};
    int sum = 0;

    APPEND(numbers, 1);
    int_list copy = numbers;
    for (int i = 2; i <= 100; i++)
        APPEND(numbers, i);
    FOR_EACH (n, numbers)
        sum += *n;
    cr_expect(sum == 5050 && copy.count == 1 && copy.at[0] == 1);
}

static int by_first_letter(const void *a, const void *b)
{
    return **(const string *)a - **(const string *)b;
}

Test(record, sorting_leaves_equal_items_in_their_order)
{
    string_list words = {(string[]){"b2", "a2", "", "b1", "a3", "a1"}, 6, 6}, none = {0};

    SORT(words, by_first_letter);
    SORT(none, by_first_letter);
    cr_expect_str_eq(join_strings(words, ", "), ", a2, a3, a1, b2, b1");
    cr_expect_str_eq(join_strings(none, ", "), "");
}
