#include "report/format/html/study/study_parts.h"
#include "report/format/study/search_words.h"

#include <math.h>

struct word study_seeds_word(uint32_t seed_count)
{
    if (seed_count == 1)
        return (struct word){"one seed"};
    return word_printf("means over %u seeds, ± their 95%% intervals", seed_count);
}

void study_add_simulations(struct prose *prose, uint32_t seed_count)
{
    if (seed_count == 1)
        prose_add(prose, ", from one simulation of each, which cannot show how much is chance");
    else
        prose_add(prose, ", from the mean of %u simulations of each", seed_count);
}

enum scale_kind figure_scale_kind(enum figure figure)
{
    return figure_unit(figure) == UNIT_SECONDS ? SCALE_DURATION : SCALE_NUMBER;
}

double mean_low(struct mean mean)
{
    return mean.value - (isnan(mean.margin) ? 0 : mean.margin);
}

double mean_high(struct mean mean)
{
    return mean.value + (isnan(mean.margin) ? 0 : mean.margin);
}

void page_variant(FILE *file, const char *name, const struct setting *settings, size_t count)
{
    struct prose lines = {0};

    add_variant_lines(&lines, name, settings, count);
    page_paragraph(file, "lead", "%s", VARIANT_ADVICE);
    markup_preformatted(file, lines.text);
    prose_clear(&lines);
}
