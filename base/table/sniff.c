#include "base/table/sniff.h"

#include "base/intern.h"
#include "base/parse/scan.h"
#include "base/table/heading.h"

enum { SAMPLE_ROWS = 60, SAMPLE_LINES = 2000 };

/* A line, as it is split with one separator. */
struct sampled_line {
    const char *text;
    uint32_t number, width;
    uint32_t wanted; /* the number of its cells that are headings that the caller looks for */
    bool is_comment, is_numbers;
    bool fits; /* it has several cells, and as many as most lines have */
    char separator;
};

struct table_sample {
    VEC(struct sampled_line) lines;
    const char *end; /* of the text that was looked at */
};

/* How many different headings that the caller looks for does the current row have? Asking the
 * caller is slow, so this gives 0 as soon as the count cannot reach `least`.
 */
static uint32_t count_wanted(const struct splitter *splitter, const struct table_options *options,
                             uint32_t least)
{
    struct intern wanted = {0};
    size_t left = options->wants ? splitter->cells.count : 0;

    for (; left > 0 && wanted.keys.count + left >= least; left--) {
        const char *cell = heading_uncommented(splitter->cells.items[left - 1].text);

        if (*cell && options->wants(options->context, cell))
            intern_add_text(&wanted, cell);
    }

    uint32_t count = left > 0 ? 0 : (uint32_t)wanted.keys.count;
    intern_free(&wanted);
    return count;
}

static struct sampled_line describe_line(const struct splitter *splitter, const char *text,
                                         uint32_t number)
{
    struct sampled_line line = {text,
                                number,
                                (uint32_t)splitter->cells.count,
                                .is_comment = split_is_comment(splitter, text),
                                .is_numbers = true,
                                .separator = splitter->separator};

    for (uint32_t i = 0; i < line.width; i++) {
        const char *cell = heading_uncommented(splitter->cells.items[i].text);

        line.is_numbers &= is_digit(cell[*cell == '-']);
    }
    return line;
}

static void take_sample(struct splitter *splitter, const char *text, bool is_all,
                        struct table_sample *sample)
{
    uint32_t number = 1, rows = 0;

    sample->lines.count = 0;
    while (*text && rows < SAMPLE_ROWS && sample->lines.count < SAMPLE_LINES) {
        const char *next = split_row(splitter, text, is_all);

        if (!next) {
            text += strlen(text);
            break;
        }
        if (!split_is_filler(splitter)) {
            struct sampled_line line = describe_line(splitter, text, number);

            vec_push(&sample->lines, line);
            rows += !line.is_comment;
        }
        number += splitter->line_count;
        text = next;
    }
    if (!sample->end || text > sample->end)
        sample->end = text;
}

/* The number of cells that most rows have. In a tie the later rows win, because titles come first.
 */
static uint32_t usual_width(const struct table_sample *sample)
{
    uint32_t usual = 0, most = 0;

    for (size_t i = 0; i < sample->lines.count; i++) {
        const struct sampled_line *line = &sample->lines.items[i];
        uint32_t alike = 0;

        for (size_t j = 0; !line->is_comment && j <= i; j++)
            alike +=
                !sample->lines.items[j].is_comment && sample->lines.items[j].width == line->width;
        if (alike > 0 && alike >= most) {
            most = alike;
            usual = line->width;
        }
    }
    return usual;
}

/* A header has (1) the most wanted headings, (2) the usual width, (3) no comment mark, (4) the most
 * cells, if both have the usual width for their separator, and (5) comes first.
 */
static bool is_likelier_header(const struct sampled_line *line, const struct sampled_line *best)
{
    /* Prose and padded tables have spaces too, so those separate only where nothing else does. */
    if (!line->fits && (line->is_comment || line->separator == ' '))
        return false;
    if (line->separator == ' ' && best->separator != ' ' && best->fits &&
        (best->wanted > 0 || line->wanted == 0))
        return false;
    if (!best->text || line->wanted != best->wanted)
        return !best->text || line->wanted > best->wanted;
    if (line->fits != best->fits)
        return line->fits;
    if (line->is_comment != best->is_comment)
        return best->is_comment;
    return line->fits && line->width > best->width;
}

static const struct sampled_line *first_line_of_numbers(const struct table_sample *sample,
                                                        const char *header)
{
    uint32_t width = 1;

    for (; *header; header++)
        width += *header == ' ';
    for (size_t i = 0; i < sample->lines.count; i++) {
        const struct sampled_line *line = &sample->lines.items[i];

        if (!line->is_comment && line->is_numbers && line->width == width)
            return line;
    }
    return NULL;
}

/* Is the line two or more runs of dashes, with spaces between? */
static bool is_rule(const char *line)
{
    const char *first = line + strspn(line, " "), *gap = first + strspn(first, "-");

    return strspn(line, "- ") == strcspn(line, "\r\n") && gap > first &&
           gap[strspn(gap, " ")] == '-';
}

/* A table of fixed widths has a header with a rule below it, as sacct prints without -P. */
static bool find_ruled_header(struct splitter *splitter, const char *text, bool is_all,
                              const struct table_options *options, struct sniffed_layout *layout)
{
    splitter_set_separator(splitter, ' ');
    for (uint32_t number = 1; number <= SAMPLE_ROWS && *text; number += splitter->line_count) {
        const char *next = split_row(splitter, text, is_all);

        if (!next)
            break;
        if (is_rule(next) && split_fits_rule(text, next) &&
            strcspn(text, ",;|") >= strcspn(text, "\r\n") &&
            count_wanted(splitter, options, 0) >= 2) {
            *layout = (struct sniffed_layout){' ', text, number, .rule = next,
                                              .sample_end = next + strcspn(next, "\r\n")};
            return true;
        }
        text = next;
    }
    return false;
}

struct sniffed_layout sniff_layout(struct splitter *splitter, const char *text, bool is_all,
                                   const struct table_options *options)
{
    struct table_sample sample = {0};
    struct sampled_line best = {0};
    struct sniffed_layout layout;

    if (find_ruled_header(splitter, text, is_all, options, &layout))
        return layout;
    for (const char *separator = ",\t;| "; *separator; separator++) {
        splitter_set_separator(splitter, *separator);
        take_sample(splitter, text, is_all, &sample);

        uint32_t width = usual_width(&sample);
        for (size_t i = 0; i < sample.lines.count; i++) {
            struct sampled_line *line = &sample.lines.items[i];

            line->fits = line->width == width && width > 1;
            split_row(splitter, line->text, is_all);
            line->wanted = count_wanted(splitter, options, best.wanted);
            if (is_likelier_header(line, &best))
                best = *line;
        }
    }
    /* The last sample is the one that was split at spaces. */
    const struct sampled_line *numbers =
        options->implied_header && best.wanted < 2
            ? first_line_of_numbers(&sample, options->implied_header)
            : NULL;
    layout =
        numbers
            ? (struct sniffed_layout){' ', numbers->text, numbers->number, .is_implied = true}
            : (struct sniffed_layout){best.separator, best.text, best.number, .is_implied = false};
    layout.sample_end = sample.end;
    free(sample.lines.items);
    return layout;
}
