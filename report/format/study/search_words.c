#include "report/format/study/search_words.h"

#include <string.h>

#include "report/format/words.h"

static void say_stopped_runs(struct prose *prose, const struct search_effort *effort)
{
    if (effort->kept_evicting + effort->too_long == 0)
        return;
    prose_say(prose, "It gave up on ");
    if (effort->kept_evicting > 0)
        prose_add(prose, "%s that evicted jobs again and again%s",
                  word_count((double)effort->kept_evicting).text,
                  effort->too_long > 0 ? ", and on " : "");
    if (effort->too_long > 0)
        prose_add(prose, "%s that ran far longer than the base",
                  word_count((double)effort->too_long).text);
    prose_add(prose, ".");
}

void say_effort(struct prose *prose, const struct search_effort *effort)
{
    prose_say(prose, "The search tried %s in %s",
              word_counted((double)effort->tried, "setting").text,
              word_counted((double)effort->runs, "run").text);
    if (effort->is_interrupted)
        prose_add(prose, " before it was interrupted, so this is the best so far.");
    else
        prose_add(prose, ", of a budget of %s.", word_count((double)effort->budget).text);
    say_stopped_runs(prose, effort);
}

void effort_put_json(struct json_writer *json, const struct search_effort *effort)
{
    json_put_unsigned(json, "runs", effort->runs);
    json_put_unsigned(json, "budget", effort->budget);
    json_put_unsigned(json, "tried", effort->tried);
    json_put_unsigned(json, "kept_evicting", effort->kept_evicting);
    json_put_unsigned(json, "too_long", effort->too_long);
    json_put_bool(json, "complete", !effort->is_interrupted);
}

/* A long list of mappings, such as events, gets a line for each, which YAML reads as the same. */
static void add_value(struct prose *prose, const char *value)
{
    enum { LONG_VALUE = 100 };
    bool is_long = strlen(value) > LONG_VALUE;

    for (const char *end; is_long && (end = strstr(value, "}, {")); value = end + strlen("}, "))
        prose_add(prose, "%.*s},\n      ", (int)(end - value), value);
    prose_add(prose, "%s\n", value);
}

void add_variant_lines(struct prose *prose, const char *name, const struct setting *settings,
                       size_t count)
{
    prose_add(prose, "  %s:\n", name);
    for (size_t i = 0; i < count; i++) {
        prose_add(prose, "    ");
        prose_add_yaml_text(prose, settings[i].path);
        prose_add(prose, ": ");
        add_value(prose, settings[i].value);
    }
}

void variant_lines_print(const struct terminal *terminal, struct prose *lines)
{
    if (!lines->text)
        return;
    terminal_newline(terminal);
    terminal_line(terminal, STYLE_DIM, VARIANT_ADVICE);
    for (const char *line = lines->text; *line; line += strcspn(line, "\n") + 1)
        terminal_line(terminal, STYLE_PLAIN, "%.*s", (int)strcspn(line, "\n"), line);
    prose_clear(lines);
}
