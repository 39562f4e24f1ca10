#include "cli/common/messages.h"

#include <string.h>
#include <time.h>

#include "report/format/prose.h"
#include "report/format/terminal.h"
#include "report/format/words.h"

static void print_message(enum style style, const char *label, const char *text)
{
    struct terminal terminal = terminal_open(stderr);

    /* Where both streams go to one place, keep them in order. */
    fflush(stdout);
    terminal_write(&terminal, style, "%s", label);
    for (;; text++) {
        size_t length = strcspn(text, "\n");

        terminal_line(&terminal, STYLE_PLAIN, "%.*s", (int)length, text);
        text += length;
        if (!*text)
            return;
        terminal_write(&terminal, STYLE_PLAIN, "  ");
    }
}

void message_notes(const struct note *notes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (notes[i].is_warning)
            print_message(STYLE_WARN, "warning: ", notes[i].text);
        else
            print_message(STYLE_DIM, "note: ", notes[i].text);
    }
}

__attribute__((format(printf, 2, 0))) static void print_note(bool is_warning, const char *format,
                                                             va_list arguments)
{
    struct prose prose = {0};

    prose_add_arguments(&prose, format, arguments);
    message_notes(&(struct note){is_warning, prose.text}, 1);
    free(prose.text);
}

void message_note(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_note(false, format, arguments);
    va_end(arguments);
}

void message_warning(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_note(true, format, arguments);
    va_end(arguments);
}

/* With no label, so that an editor finds "file:line:column" at the start of the line. */
void message_error(const struct error *error)
{
    print_message(STYLE_PLAIN, "", error->text);
}

static double clock_s(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

struct progress progress_begin(const char *things)
{
    double now_s = clock_s();

    return (struct progress){.things = things, .began_s = now_s, .next_s = now_s + 1};
}

void progress_update(struct progress *progress, uint64_t done, uint64_t total)
{
    double now_s = clock_s();

    if (now_s < progress->next_s || done == 0 || done >= total)
        return;

    bool is_interactive = terminal_open(stderr).is_interactive;
    double left_s = (now_s - progress->began_s) * (double)(total - done) / (double)done;

    progress_clear(progress);
    fprintf(stderr, "%s of %s %s, about %s left%s", word_count((double)done).text,
            word_count((double)total).text, progress->things, word_duration(left_s + 0.5).text,
            is_interactive ? "" : "\n");
    fflush(stderr);
    progress->is_on_screen = is_interactive;
    progress->next_s = now_s + (is_interactive ? 0.2 : 10);
}

void progress_clear(struct progress *progress)
{
    if (!progress->is_on_screen)
        return;
    fputs("\r\033[K", stderr);
    fflush(stderr);
    progress->is_on_screen = false;
}
