/* advice_page.c - the proposals of `advise`: what to change, and who gains and who pays. */
#include "report/format/html/pages.h"
#include "report/format/html/provenance_parts.h"
#include "report/format/html/study/study_parts.h"
#include "report/format/study/advise/advice_report.h"
#include "report/format/study/search_words.h"

static void put_proposal(FILE *file, const struct advice *advice, size_t place)
{
    const struct proposal *proposal = &advice->proposals[place];
    struct report_table table = proposal_table(advice, proposal);
    struct prose prose = {0};

    proposal_add_title(&prose, proposal);
    page_section(file, word_printf("proposal-%zu", place + 1).text, prose.text);
    prose_clear(&prose);
    proposal_say_effects(&prose, advice, proposal);
    page_prose(file, "lead", &prose);
    page_table(file, word_printf("proposal-table-%zu", place + 1).text, &table);
    page_variant(file, proposal->compared->candidate.name, proposal->variant,
                 proposal->variant_count);

    if (!proposal->export_command)
        return;
    page_paragraph(file, "lead", "%s", EXPORT_ADVICE);
    markup_preformatted(file, proposal->export_command);
}

void advice_put_html(FILE *file, const struct advice *advice)
{
    const struct comparison_report *comparison = advice->comparison;
    struct opening opening = advice_opening(advice);
    struct prose prose = {0};

    page_open(file, "Advice", comparison->name, "%s · %s",
              word_counted((double)advice->proposal_count, "proposal").text,
              study_seeds_word(comparison->seed_count).text);
    page_opening(file, &opening);
    advice_say_symptoms(&prose, advice);
    page_item(file, "Hurts", &prose);
    advice_say_bounds(&prose, advice);
    page_item(file, "Guards", &prose);
    say_effort(&prose, &advice->effort);
    page_item(file, "Search", &prose);
    for (size_t i = 0; i < advice->passed_over_count; i++) {
        advice_say_passed_over(&prose, advice, i);
        page_item(file, PASSED_OVER_LABEL, &prose);
    }
    page_provenance(file, &comparison->provenance);
    for (size_t i = 0; i < advice->proposal_count; i++)
        put_proposal(file, advice, i);
    comparison_put_sections(file, comparison);
    page_input_if_any(file, &comparison->provenance);
    page_close(file);
}
