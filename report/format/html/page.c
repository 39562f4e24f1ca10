#include "report/format/html/page.h"

#include <string.h>

#include "base/system/embedded.h"

/* page.css has this many classes "colour-N". */
enum { NUMBERED_COLOURS = 8 };

/* Each may import only from those before it. */
static const char *const scripts[] = {"elements", "clock", "time_axes", "time_charts",
                                      "zoom",     "tips",  "tables",    "main"};

/* The scripts are modules, but a page loads no other file. So they are joined into one scope, in
 * which their imports and exports are not needed. An import must fit on one line. */
static void put_script(FILE *file, const char *name)
{
    const char *line = embedded_text(word_printf("report/format/html/scripts/%s.js", name).text);

    while (*line) {
        line += strncmp(line, "export ", 7) == 0 ? 7 : 0;

        size_t length = (size_t)(strchr(line, '\n') + 1 - line);

        if (strncmp(line, "import ", 7) != 0)
            fwrite(line, 1, length, file);
        line += length;
    }
}

void page_open(FILE *file, const char *kind, const char *title, const char *subtitle, ...)
{
    markup(file,
           "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
           "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
           "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
           "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
           "<title>%s: %s</title>\n<style>\n",
           title, kind);
    fputs(embedded_text("report/format/html/page.css"), file);
    markup(file,
           "</style>\n</head>\n<body>\n<header><p class='kind'>%s</p><h1>%s</h1>"
           "<p class='subtitle'>",
           kind, title);
    markup_rest(file, subtitle, "</p></header>\n<main>\n<section id='verdict'>\n");
}

void page_close(FILE *file)
{
    markup(file, "</section>\n</main>\n<footer>Simulated by quotasim.</footer>\n"
                 "<svg class='shapes' aria-hidden='true'><marker id='arrow' viewBox='0 0 8 8' "
                 "refX='6' refY='4' markerWidth='5' markerHeight='5' orient='auto'>"
                 "<path d='M0 0L8 4L0 8Z'/></marker></svg>\n"
                 "<script>\n\"use strict\";\n");
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        put_script(file, scripts[i]);
    markup(file, "</script>\n</body>\n</html>\n");
}

void page_section(FILE *file, const char *id, const char *title)
{
    markup(file, "</section>\n<section id='%s'>\n<h2>%s</h2>\n", id, title);
}

void page_paragraph(FILE *file, const char *style, const char *format, ...)
{
    markup(file, "<p class='%s'>", style);
    markup_rest(file, format, "</p>\n");
}

void page_prose(FILE *file, const char *style, struct prose *prose)
{
    if (prose->length)
        page_paragraph(file, style, "%s", prose->text);
    prose_clear(prose);
}

void page_opening(FILE *file, struct opening *opening)
{
    markup(file, "<div class='opening'>");
    page_prose(file, "verdict finding", &opening->finding);
    page_prose(file, "verdict", &opening->worth);
    page_prose(file, "verdict basis", &opening->basis);
    markup(file, "</div>\n");
}

void page_item(FILE *file, const char *label, struct prose *prose)
{
    if (prose->length)
        page_paragraph(file, "item", "<b>%s</b><span>%s</span>", label, prose->text);
    prose_clear(prose);
}

void page_tiles(FILE *file, const struct tile *tiles, size_t count)
{
    markup(file, "<dl class='tiles'>");
    for (size_t i = 0; i < count; i++)
        if (tiles[i].label)
            markup(file, "<div><dt>%s</dt><dd>%s</dd><dd>%s</dd></div>", tiles[i].label,
                   tiles[i].value.text, tiles[i].detail.text);
    markup(file, "</dl>\n");
}

void page_legend(FILE *file, const struct key *keys, size_t count)
{
    markup(file, "<ul class='legend'>");
    for (size_t i = 0; i < count; i++)
        if (keys[i].label)
            markup(file, "<li><i class='key %s'></i>%s</li>", keys[i].style, keys[i].label);
    markup(file, "</ul>\n");
}

struct word page_rule_class(const struct scenario *scenario, const char *name)
{
    uint32_t rule = 0;

    while (rule < scenario->rule_name_count && strcmp(scenario->rule_names[rule], name) != 0)
        rule++;
    return word_printf("colour-%u", rule % NUMBERED_COLOURS);
}

void listing_note_cut(FILE *file, size_t most_rows, size_t row_count, const char *where)
{
    if (row_count > most_rows)
        page_paragraph(
            file, "note", "This table has %s of %s rows. <code>%s</code> gives them all.",
            word_count((double)most_rows).text, word_count((double)row_count).text, where);
}
