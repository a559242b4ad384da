/* The values of options and variables. The first byte says of which. */
#include "cli/series.h"
#include "fuzz.h"
#include "model/curve.h"
#include "platform/shape.h"
#include "platform/units.h"
#include "schedule/selection.h"
#include "study/candidates.h"
#include "study/what_if.h"

static bool read_selection(const char *text, GError **error)
{
    selection chosen = selection_auto();
    problem why;

    if (!selection_parse(&chosen, text, &why))
        return fault_from(error, &why);
    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++) {
        choice again;
        g_assert_true(choice_parse(c, choice_to_text(&chosen.choices[c]).text, &again, &why));
        g_assert_true(again.algorithm == chosen.choices[c].algorithm);
    }
    return true;
}

static bool read_curve(const char *text, GError **error)
{
    curve c;
    problem why;

    return curve_parse(text, true, &c, &why) || fault_from(error, &why);
}

static void read_shapes_and_units(const char *text)
{
    network_shape shape;
    double value;

    for (shape_kind kind = SHAPE_FAT_TREE; kind <= SHAPE_DRAGONFLY; kind++) {
        g_autofree char *spelt = shape_parse(kind, text, &shape) ? shape_to_text(&shape) : NULL;
        g_assert_true(!spelt || shape_parse(kind, spelt, &shape));
    }
    for (unit_kind kind = UNIT_TIME; kind <= UNIT_SPEED; kind++)
        if (unit_parse_typed(kind, text, &value))
            unit_to_text(kind, value);
}

bool fuzz(const fuzz_input *input, GError **error)
{
    const char *text = input->text + (*input->text != '\0');

    switch (*input->text) {
    case 'a':
        return candidates_parse(COLLSIM_BCAST, text, &(candidate_list){0}, error);
    case 'c':
        return read_curve(text, error);
    case 'n':
        return ranks_parse(text, &(int64_t_list){0}, error);
    case 's':
        return sizes_parse(text, &(int64_t_list){0}, error);
    case 'u':
        return read_selection(text, error);
    case 'w':
        return what_ifs_parse((char *[]){(char *)text, NULL}, &(what_if_list){0}, error);
    default:
        read_shapes_and_units(text);
        return true;
    }
}
