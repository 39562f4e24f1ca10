#include "report/format/export/csv.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "report/format/characters.h"
#include "report/format/words.h"

static void begin_cell(struct csv *csv)
{
    if (csv->is_in_row)
        putc(',', csv->file);
    csv->is_in_row = true;
}

/* Some spreadsheets trim a cell before they look at it. */
static bool looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    return *text && strchr("=+-@", *text);
}

void csv_text(struct csv *csv, const char *text)
{
    begin_cell(csv);
    if (!text)
        return;
    fputs(looks_like_formula(text) ? "\"'" : "\"", csv->file);
    while (*text) {
        struct character character = character_take(&text);

        if (character.code == '"')
            putc('"', csv->file);
        character_write(csv->file, character);
    }
    putc('"', csv->file);
}

void csv_number(struct csv *csv, double number)
{
    begin_cell(csv);
    if (isfinite(number))
        fputs(word_exact(number).text, csv->file);
}

void csv_time(struct csv *csv, int64_t time_s)
{
    csv_number(csv, time_s <= -NEVER_S || time_s >= NEVER_S ? NAN : (double)time_s);
}

void csv_end_row(struct csv *csv)
{
    putc('\n', csv->file);
    csv->is_in_row = false;
}
