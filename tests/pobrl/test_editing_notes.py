"""Editing of text that is not news: memos, lists, minutes, transcripts and reviews."""

import pytest

import pobrl
from summ_env import read_corpus
from summ_env.sentences import sentence_texts

START = "The migration starts on Friday night."
KITCHEN = "The office kitchen will be repainted in the spring."


def lines(*documents, **options):
    return str(pobrl.summarize(documents, **options)).splitlines()


@pytest.mark.parametrize(
    "sentence",
    [
        "The monthly newsletter will be cancelled to save $30,000.",
        "The privacy policy will be rewritten after the data breach.",
        "Bug #412 corrupted the records of 900 customers.",
        "The new service will be written in C# next year.",
        "Correction: the revenue figure was $2 million, not $20 million.",
        "We chose PostgreSQL for the orders database.",
        "Tom Reed: fix the payment bug before the launch.",
    ],
)
def test_a_memo_may_use_the_words_of_a_web_page(sentence):
    assert lines(f"{START}\n\n{sentence}\n\n{KITCHEN}", sentences=3) == [START, sentence, KITCHEN]


@pytest.mark.parametrize(
    "lead_in", ["Do not", "Common mistakes:", "These are offences:", "Avoid the following steps:"]
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_an_item_comes_under_its_heading_and_a_heading_only_over_an_item(lead_in, gap):
    items = ["- Delete the MySQL backups after the sync.", "- Restart the primary database twice."]
    document = f"{START}\n\n{gap.join([lead_in, *items])}\n\n{KITCHEN}"
    assert lines(document, words=99) == [START, lead_in, *items, KITCHEN]
    assert lines(document, sentences=3, query="restart") == [START, lead_in, items[1]]
    assert lines(document, sentences=2) == [START, KITCHEN]


def test_a_rule_is_no_lead_in_and_hides_none():
    item = "- Delete the MySQL backups after the sync."
    assert lines(f"=====\n\n{item}\n\n{KITCHEN}", words=99) == [item[2:], KITCHEN]
    assert lines(f"{START}\n\nDo not\n------\n{item}", words=99) == [START, "Do not", item]


def test_an_inner_list_has_its_own_lead_in():
    outer = ["Checks", "- Wear gloves at all times.", "- Never do these:"]
    inner, last = "  - Touch the bare copper wires.", "- Sign the log book afterwards."
    document = "\n".join([*outer, inner, last])
    assert lines(document, sentences=3, query="copper") == [outer[0], outer[2], inner.strip()]
    assert lines(document, sentences=2, query="log book") == [outer[0], last]


def test_a_verdict_is_not_trimmed_like_a_dateline():
    refused = "NOT APPROVED — The budget for next year will rise by a fifth."
    assert lines(f"{refused}\n\n{KITCHEN}", sentences=2) == [refused, KITCHEN]


def test_a_myth_stays_out():
    myth = "Myth: Ice is the best way to cool a burn. A cube should be held there for ten minutes."
    assert lines(f"{START}\n\n{myth}\n\n{KITCHEN}", words=99) == [START, KITCHEN]


def test_what_follows_a_colon_can_be_had():
    paragraphs = [START, "There is one decision:", "The library will close in June."]
    assert lines("\n\n".join(paragraphs), sentences=3) == paragraphs


@pytest.mark.parametrize("count", range(2, 7))
def test_a_question_comes_with_its_own_answer(count):
    answers = {
        "Can I bring a guest to the gym?": "Only on weekends and holidays.",
        "Is the pool part of the basic plan?": "No, that costs an extra $15 a month.",
        "What are the opening hours?": "The gym is open from 5am to 11pm every day.",
    }
    summary = lines("\n\n".join(map("\n".join, answers.items())), sentences=count)
    assert len(summary) >= 2
    assert summary[1::2] == [answers[question] for question in summary[::2]]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_unpunctuated_lines_are_sentences_and_not_one_wrapped_paragraph(newline):
    reviews = [
        "Great kettle, boils fast and looks good",
        "Started leaking from the base after three weeks",
        "Too loud and the beep cannot be turned off",
    ]
    assert lines(newline.join(reviews) + newline, sentences=3) == reviews
    more = ["The handle came off in the second week", "Descaling takes only a few minutes"]
    document = (2 * newline).join(map(newline.join, [reviews, more]))
    assert lines(document, sentences=5) == reviews + more


@pytest.mark.parametrize("case", [str, str.upper])
def test_each_turn_of_a_meeting_keeps_its_speaker(case):
    turns = {
        f"{case('Tom Reed')}: I doubt that we can ship this week.": "I need four more days for it.",
        f"{case('Mei Lin')}: I am against a delay to the launch.": "I would ship without payments.",
    }
    document = "\n\n".join(map(" ".join, turns.items()))
    speakers = {rest: first for first, rest in turns.items()}
    for count in range(1, 5):
        summary = lines(document, sentences=count, query="payments")
        assert len(summary) == count
        for place, line in enumerate(summary):
            assert line in turns or summary[place - 1 : place] == [speakers[line]]


def test_it_is_not_given_another_meaning():
    bill, paid = "The final bill came to $240 with tax.", "The landlord will pay it."
    document = f"A plumber replaced the trap. The floor of the cupboard is rotten. {bill} {paid}"
    assert lines(document, sentences=3, query="landlord")[-2:] == [bill, paid]


def test_an_email_is_not_summed_up_by_its_disclaimer():
    email = (
        "Hi Mark,\n\nCan you approve the new quote by Friday? It went up to $6,500.\n\nSarah\n\n"
        "This email is confidential and meant solely for the named recipient. Acme Corp accepts no "
        "liability for any damage caused by viruses transmitted by this email."
    )
    assert lines(email) == ["Can you approve the new quote by Friday?", "It went up to $6,500."]


def test_reviews_with_titles_are_not_taken_for_unrelated_files():
    reviews = [
        "★★★★★ Great kettle\n\nBoils fast and looks great on the counter. I use it every morning.",
        "★☆☆☆☆ Leaks\n\nStarted leaking after three weeks. Nobody answered my emails. Do not buy.",
        "★★☆☆☆ Poor\n\nThis kettle leaks too. The lid is hard to open. Returned it for a refund.",
        "★★★★☆ Loud\n\nThe presets are handy for green tea. It beeps and you can't turn that off.",
        "★★★★★ Love it\n\nThis kettle boils a litre in three minutes and keeps it warm for hours.",
        "★☆☆☆☆ Unsafe\n\nThe handle came off while I was pouring. This thing should be recalled.",
    ]
    summary = pobrl.summarize(reviews, query="handle")
    assert "handle came off" in str(summary) and not summary.notices


def test_a_query_whose_only_answer_is_refused_says_so():
    summary = pobrl.summarize(f"{START} {KITCHEN}\n\nClick here for our recipes.", query="recipes")
    assert "recipes" not in str(summary)
    assert "could not be used" in summary.notices[0]


def test_a_long_text_that_is_all_lists_gets_a_summary_in_lists():
    articles = (cluster.documents[0] for cluster in read_corpus("sample", "train"))
    document = "\n\n".join(
        f"Topic {number}\n" + "\n".join(f"- {text}" for text in sentence_texts(article))
        for number, article in enumerate(articles)
    )
    summary = pobrl.summarize(document, words=100)
    assert len(str(summary).split()) > 75 and not summary.notices
    assert summary.sentences[0].text.startswith("Topic")


@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_lead_in_that_is_also_an_answer_comes_only_with_an_item(count):
    question, item = "Which backups can be deleted after the sync?", "- The oldest ones go first."
    summary = lines(f"{START}\n\n{question}\n\nOnly these:\n{item}\n\n{KITCHEN}", sentences=count)
    assert ("Only these:" in summary) == (item in summary) == (count == 5)


def test_what_a_shop_prints_around_a_review_stays_out():
    reviews = [
        "I love this kettle. It boils a litre in under three minutes and the handle stays cool.",
        "The lid broke in a month. My kettle also leaks from the water gauge. I returned it.",
        "I use the kettle every day and it is quiet. The cord is a bit short for my kitchen.",
    ]
    pasted = [
        f"{n}.0 out of 5 stars Kettle\nReviewed in Canada on May {n}, 2031\nVerified Purchase\n"
        f"{review}\n{n}0 people found this helpful"
        for n, review in enumerate(reviews, 1)
    ]
    summary = lines(*pasted, words=60)
    assert len(summary) > 2 and all(line in " ".join(reviews) for line in summary)


@pytest.mark.parametrize("words", [30, 45, 99])
def test_an_entry_in_a_log_comes_under_its_time(words):
    entries = {
        "16:20": "A woman has died after a tree fell on her car near Ellery, police said.",
        "14:05": "The Calder Bridge has reopened to cars after the storm.",
        "10:00": "There are no reports of injuries from the storm.",
    }
    summary = lines("\n\n".join(f"{time}\n{text}" for time, text in entries.items()), words=words)
    assert summary and all(
        entries[time] == text for time, text in zip(*[iter(summary)] * 2, strict=True)
    )


def test_a_turn_in_a_transcript_goes_on_into_its_next_paragraph():
    turn, more = (
        "DELGADO: Car thefts are a real problem.",
        "We have handed out 9,000 steering locks.",
    )
    transcript = [
        "JANE MORRIS, HOST: Burglaries in the city fell last year, but car thefts rose by a third.",
        "DELGADO: We put more officers on night patrol, and it worked.",
        "MORRIS: Your critics say that you have ignored car thefts.",
        turn,
        more,
        "MORRIS: We must leave it there.",
    ]
    summary = lines("\n\n".join(transcript), sentences=3, query="steering locks")
    assert summary[0].startswith("JANE") and summary[1:] == [turn, more]


def test_the_fields_of_a_form_are_no_transcript():
    item, heading = "- Move the office to Leeds.", "Rejected proposals:"
    form = ["Project Name: Atlas", "Project Lead: Ann Lee", "Start Date: 4 March", heading, item]
    summary = lines("\n\n".join([*form, "Next Review: 11 March"]), words=40, query="Leeds")
    assert summary[summary.index(item) - 1] == heading


def test_prices_are_no_times():
    dishes = "The salmon comes with rice.", "The steak comes with chips.", "The soup is of lentils."
    menu = (
        "".join(f"{dish}\n\n1{n}.50\n\n" for n, dish in enumerate(dishes)) + "Service is included."
    )
    assert lines(menu, sentences=2, query="steak")[0][0].isalpha()
    assert "10.50" not in lines(menu, sentences=3, query="steak")
