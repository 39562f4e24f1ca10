#include "input/series/reading.h"

#include <math.h>

#include "base/memory.h"
#include "base/parse/scan.h"

static bool is_infinite(const char *text)
{
    text += *text == '+' || *text == '-';
    return value_is_word(text, "inf") || value_is_word(text, "infinity");
}

bool reading_parse(const char *text, int64_t unit_ppm, int32_t *ppm, struct error *error)
{
    const char *at = skip_spaces(text);
    struct decimal number;
    bool is_number = take_decimal(&at, &number);

    *ppm = NO_READING;
    at = skip_spaces(at);
    unit_ppm = take_char(&at, '%') ? PERCENT_PPM : unit_ppm;
    if (!is_number || !is_at_end(at))
        return cell_is_blank(text) || is_infinite(text) ||
               value_is_not(error, text, "a percentage such as 85, or N/A for no reading");

    int128 value = decimal_times(number, unit_ppm);
    if (!number.is_negative && value <= PPM)
        *ppm = (int32_t)value;
    return true;
}

int32_t reading_of_share(double share)
{
    return share >= 0 && share <= 1 ? (int32_t)lround(share * PPM) : NO_READING;
}

bool reading_of_cell(struct table *table, uint32_t column, int32_t *ppm, struct error *error)
{
    static const char *const ratio_units[] = {"ratio", "fraction", "0-1"};

    *ppm = NO_READING;
    if (column == NO_COLUMN)
        return true;

    const char *text = table_number(table, column, error), *unit = table->columns[column].unit;
    bool is_ratio = *unit && value_find_word(unit, ratio_units, COUNT_OF(ratio_units)) >= 0;
    return text && (reading_parse(text, is_ratio ? PPM : PERCENT_PPM, ppm, error) ||
                    table_error(error, table, column));
}

void reading_count(struct reading_census *census, int64_t ppm)
{
    if (ppm == NO_READING) {
        census->blanks++;
        return;
    }
    census->readings++;
    census->total_ppm += ppm;
    census->most_ppm = max64(census->most_ppm, ppm);
    census->has_fraction |= ppm % PERCENT_PPM != 0;
}

bool readings_may_be_ratios(const struct reading_census *census)
{
    return census->has_fraction && census->most_ppm <= PERCENT_PPM;
}
