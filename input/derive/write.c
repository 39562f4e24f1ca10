#include "input/derive/write.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/zone.h"
#include "input/job_key.h"

void derive_write_yaml(FILE *out, const struct yaml *node)
{
    char *text = yaml_write(node);

    fputs(text, out);
    free(text);
}

void derive_write_text(FILE *out, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-";
    bool is_plain = !text[strspn(text, plain)] && *text != '-' && !value_is_none(text);

    derive_write_yaml(out, &(struct yaml){.key = "", .text = text, .is_quoted = !is_plain});
}

void derive_write_comment(FILE *out, const char *text)
{
    fputs("# ", out);
    for (; *text; text++)
        fputc(*text >= ' ' && *text <= '~' ? *text : '?', out);
    fputc('\n', out);
}

void derive_write_time(FILE *out, const struct zone *zone, int64_t time)
{
    static const struct {
        int64_t length_s;
        char letter;
    } units[] = {{DAY_S, 'd'}, {HOUR_S, 'h'}, {MINUTE_S, 'm'}, {1, 's'}};
    size_t unit = 0;

    if (job_time_is_dated(time) && zone) {
        fputs(date_rfc3339(zone, time - DATED_S).text, out);
        return;
    }
    if (job_time_is_dated(time)) {
        fputs(date_format(NULL, time - DATED_S,
                          (time - DATED_S) % DAY_S ? "%Y-%m-%dT%H:%M:%S" : DATE_DAY)
                  .text,
              out);
        return;
    }
    while (time % units[unit].length_s != 0)
        unit++;
    fprintf(out, "%" PRId64 "%.*s", time / units[unit].length_s, time > 0, &units[unit].letter);
}
