/* HPL's input file. */
#include "study/grid/hpl_dat.h"
#include "fuzz.h"

bool fuzz(const fuzz_input *input, GError **error)
{
    hpl_dat dat;

    if (!hpl_dat_read(&dat, input->path, error))
        return false;
    g_assert_cmpuint(dat.values[DAT_P].count, ==, dat.values[DAT_Q].count);
    return true;
}
