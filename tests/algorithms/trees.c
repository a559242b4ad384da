/* The shapes of the trees. */
#include "algorithms/common/tree.h"
#include "base/arith.h"
#include "schedule/call.h"

#include <criterion/criterion.h>

static collsim_call call_of(int rank, int size, int root)
{
    return call_uniform(COLLSIM_BCAST, rank, size, root, 1, 1);
}

/* The rank written as `digits` in base -2. */
static int from_negabinary(int digits, int size)
{
    int value = 0;

    for (int weight = 1; digits; digits /= 2, weight *= -2)
        value += digits % 2 * weight;
    return (value % size + size) % size;
}

/* The paper's rule: with k steps left, a rank's partner differs from it in the last k digits, and a
 * rank joins the tree when k is the number of its last digits that are equal. */
Test(trees, bine_follows_its_definition_in_base_minus_two)
{
    for (int size = 2; size <= 1024; size *= 2) {
        for (int digits = 0; digits < size; digits++) {
            collsim_call call = call_of(from_negabinary(digits, size), size, 0);
            tree t = bine_tree(&call);
            int left = floor_log2(size);

            if (digits) {
                left = __builtin_ctz((digits % 2 ? ~digits : digits) | size);
                cr_assert_eq(t.parent, from_negabinary(digits ^ ((1 << left) - 1), size));
                left--;
            }
            cr_assert_eq(t.children, left);
            for (int i = 0; i < left; i++)
                cr_assert_eq(t.child[i].rank,
                             from_negabinary(digits ^ ((1 << (left - i)) - 1), size));
        }
    }
}

Test(trees, no_rank_but_the_root_has_children_in_both_double_binary_trees)
{
    for (int size = 2; size <= 130; size++) {
        for (int rank = 0; rank < size; rank++) {
            collsim_call call = call_of(rank, size, size / 3);
            tree a = double_binary_tree(&call, 0), b = double_binary_tree(&call, 1);

            if (rank == call.root)
                cr_assert(a.children == 1 && b.children == 1);
            else
                cr_assert(a.children == 0 || b.children == 0, "rank %d of %d", rank, size);
            cr_assert_leq(max_int(a.self.level, b.self.level), ceil_log2(size));
        }
    }
}

Test(trees, knomial_levels_turn_round_but_keep_their_own_order)
{
    static const branch expected[] = {
        {1, 1, 1, 3}, {2, 2, 1, 3}, {3, 3, 3, 2}, {6, 6, 3, 2}, {9, 9, 2, 1}};
    collsim_call call = call_of(0, 11, 0);
    tree t = tree_upwards(knomial_tree(&call, 3));

    cr_assert_eq(t.children, LENGTH(expected));
    for (int i = 0; i < t.children; i++)
        cr_expect_arr_eq(&t.child[i], &expected[i], sizeof(branch));
    cr_expect_eq(tree_level_width(&t, 2), 2);
    cr_expect_eq(tree_level_width(&t, 4), 1);
}

Test(trees, the_widest_tree_over_the_most_ranks_fits)
{
    collsim_call call = call_of(0, INT32_MAX, 0);

    for (int radix = 2; radix <= MAX_FANOUT; radix++) {
        tree t = knomial_tree(&call, radix);
        int64_t below = 0;

        cr_assert_leq(t.children, MAX_CHILDREN);
        for (int i = 0; i < t.children; i++)
            below += t.child[i].size;
        cr_expect_eq(below, call.size - 1);
    }
}
