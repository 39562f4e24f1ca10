#include "report/format/gnuplot/sheet.h"

#include "report/format/characters.h"
#include "report/format/run/provenance_report.h"
#include "report/format/terminal.h"

/* Characters of no width could otherwise make a name longer than gnuplot can read. */
enum { MAX_NAME_WIDTH = 26, MAX_NAME_BYTES = 160 };

/* A character that gnuplot or SVG cannot take gives way to one that looks like it. Even in data,
 * gnuplot ends a label at a quote and obeys a backslash. It writes "&#" and "]]>" to SVG without
 * escaping them. XML has no U+FFFE or U+FFFF.
 */
static void put_character(FILE *file, struct character character, int32_t before, char after)
{
    if (character.is_control || character.code == 0xfffe || character.code == 0xffff)
        fputs("\uFFFD", file);
    else if (character.code == '"')
        fputs("\u2033", file);
    else if (character.code == '\\')
        fputs("\u2216", file);
    else if (character.code == '&' && after == '#')
        fputs("\uFF06", file);
    else if (character.code == '>' && before == ']')
        fputs("\u203A", file);
    else
        fwrite(character.bytes, 1, character.length, file);
}

void sheet_name(struct sheet *sheet, const char *name)
{
    const char *end = name + min64((int64_t)terminal_fitting(name, MAX_NAME_WIDTH), MAX_NAME_BYTES);
    int32_t before = 0;

    sheet->name_width += (size_t)min64((int64_t)terminal_width_of(name), MAX_NAME_WIDTH + 1);
    while (name < end) {
        struct character character = character_take(&name);

        put_character(sheet->data, character, before, *name);
        before = character.code;
    }
    if (*name)
        fputs("…", sheet->data);
}

void sheet_state_changes(struct sheet *sheet)
{
    struct provenance provenance = provenance_of(sheet->analysis->record->scenario);
    struct prose changes = {0};
    int32_t before = 0;

    say_changes(&changes, &provenance);
    if (!changes.text)
        return;
    fputs("has_changes = 1\n", sheet->script);
    fputs("# with\t", sheet->data);
    for (const char *rest = changes.text; *rest;) {
        struct character character = character_take(&rest);

        put_character(sheet->data, character, before, *rest);
        before = character.code;
    }
    putc('\n', sheet->data);
    free(changes.text);
}

void sheet_end_row(struct sheet *sheet)
{
    if (sheet->name_width > sheet->widest)
        sheet->widest = sheet->name_width;
    sheet->name_width = 0;
    putc('\n', sheet->data);
}

void sheet_frame(struct sheet *sheet, const char *heading, size_t width_px, size_t height_px)
{
    fprintf(sheet->script, "heading = '%s'\nwidth = %zu; height = %zu; name_width = %zu\n", heading,
            width_px, height_px, sheet->widest);
}

void sheet_axis(struct sheet *sheet, struct scale scale, size_t most)
{
    struct ticks ticks = scale_ticks(&scale, most);

    fprintf(sheet->script, "begin = real(%.15g); end = real(%.15g)\nset xtics (", scale.low,
            scale.high);
    for (size_t i = 0; i < ticks.count; i++)
        fprintf(sheet->script, "%s\"%s%s%s\" %.15g", i ? ", " : "", ticks.items[i].label.text,
                scale.kind == SCALE_DATE ? "\\n" : "", ticks.items[i].context.text,
                ticks.items[i].at);
    fputs(")\n", sheet->script);
}
