import json
import re
import textwrap
from itertools import permutations
from math import inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pobrl
from summ_env import Cluster

LEAD = "A storm closed the harbour of Port Ellery on Monday and sank two fishing boats."
MORE = "Repairs to the sea wall will cost about four million dollars, engineers estimate."
FERRY = "Ferries to Orra Island are cancelled until Friday because of floating wreckage."
RECIPE = (
    "Lentil soup needs two onions, three carrots and a spoon of cumin. Fry the onions in butter "
    "until golden. Simmer the lentils in vegetable stock for twenty minutes, then add lemon juice."
)


def lines(*documents, **options):
    return str(pobrl.summarize(documents, **options)).splitlines()


def everything(*paragraphs):
    """All that the editor lets through from one article, when there is room for it all."""
    return lines("\n\n".join([LEAD, *paragraphs, MORE, FERRY]), words=1000)


@pytest.mark.parametrize(
    "paragraph",
    [
        "Waves break over the quay in Port Ellery on Monday. (Ann Lee/Ellery Courier)",
        "Waves break over the quay in Port Ellery on Monday. REUTERS/Ann Lee",
        "In this file photo, a trawler leaves the harbour at dawn.",
        "Mayor Ilse Varga, left, inspects the damage with a crew.",
        "A trawler lies on its side in Port Ellery, March 3, 2031.",
        "Photo: the quay after the storm had passed over the town.",
        "Click here for more stories about the weather on the coast.",
        "Sign up for the morning newsletter and never miss a story.",
        "Update - this story has been changed to add comment.",
        "Ann Lee contributed to this report from the coast.",
        "Terrible scenes at the harbour tonight. — Ann Lee (@annlee) March 3, 2031",
        "Storm leaves a harbour town counting the cost",
        "“It could take weeks,” Brig. Gen. Tom Reyl told reporters on the quay.",
        "Rescuers searched the breakwater through the night and found...",
        "“The water came over the wall. Nobody had time to move a boat.",
        "I have never seen the water so high in this town.",
    ],
)
def test_what_is_not_the_story_stays_out(paragraph):
    assert everything(paragraph) == [LEAD, MORE, FERRY]


@pytest.mark.parametrize(
    "sentence",
    [
        "Insurers expect claims from 300 homes (about a tenth of Port Ellery).",
        "NASA satellites tracked the storm for three days before landfall.",
        "The mayor thanked the crews on her @ellerymayor account.",
        "Two schools with Title I funding lost their roofs.",
        "NASA — the space agency — tracked the storm for three days.",
        "Ellery Water (EW) — the local utility — lost two pumps.",
        "Divers recovered a camera with pictures of the sinking.",
        "The fishermen's union called the rescue “a miracle” on Tuesday.",
        "'Nobody had time to move a boat,' said harbour master Tom Reyl.",
        "``Nobody had time to move a boat,'' said harbour master Tom Reyl.",
        "“Nobody had time to move a boat,’’ said harbour master Tom Reyl.",
    ],
)
def test_the_story_stays_in_and_whole(sentence):
    assert everything(sentence) == [LEAD, sentence, MORE, FERRY]


@pytest.mark.parametrize(
    "dateline",
    [
        "PORT ELLERY — ",
        "PORT ELLERY, Ore. (AP) — ",
        "Ellery (CNN) ",
        "(Reuters) - ",
        "ELLERY:\n",
        "ELLERY ",
        "NEW DELHI: ",
        "MERCED, Calif. (AP) — ",
        "ELLERY, Ore., May 6, 2031 /Newswire/ -- ",
    ],
)
def test_a_dateline_is_trimmed_and_the_offsets_follow(dateline):
    document = f"{dateline}{LEAD} {MORE} {FERRY}"
    (first,) = pobrl.summarize([document], sentences=1).sentences
    assert first.text == document[first.start : first.end] == LEAD


@pytest.mark.parametrize(
    "label", ["UNCONFIRMED — ", "HOAX - ", "SATIRE: ", "POLICE: ", "VARGA: ", "RELATED: "]
)
def test_a_label_is_not_trimmed_like_a_dateline(label):
    assert LEAD not in lines(f"{label}{LEAD}\n\n{MORE}\n\n{FERRY}", words=99)


@pytest.mark.parametrize(
    ("before", "leaning"),
    [
        ("Mayor Ilse Varga toured the quay at dawn.", "She promised loans for every trawler crew."),
        ("Insurers expect claims from 300 homes.", "But few trawler crews have any cover at all."),
        ("Insurers expect claims from 300 homes.", "That would ruin many trawler crews for good."),
        ("Insurers blame worn mooring lines.", "Owners of the lost trawler have denied this."),
        ("Quill says the mayor took a bribe.", "A spokesman for the town dismissed those claims."),
        ("Harbour Weekly found rust on the cranes.", "The magazine also spoke to a crane driver."),
        ("Crabbers have no insurance.", "Oyster growers on the coast are in the same situation."),
        ("Two divers flew in from Orra.", "On Friday, they agreed to raise the trawler."),
        ("Dr. Ada Quill treats divers.", "Paula Ness wrote to her."),
        (
            "One wave held nine tons of water.",
            "Few breakwaters could stop that much force, engineers say.",
        ),
        ("A brass bell was saved from one wreck.", "Bids for that are rising among trawler crews."),
        ("Mayor Ilse Varga said help was near.", "“Every trawler will be afloat again by June.”"),
        ("A gale sank six boats in one night.", "At the time, no trawler carried a radio."),
        ("Rusty chains failed at every berth.", "Engineers say such faults can sink a trawler."),
        ("Two of the wrecks lie by the quay.", "The third trawler drifted out to sea."),
        ("Crews filed their own claim.", "“No trawler was insured,” reads that filing."),
        ("Insurers wrote to every crew.", "“No trawler is covered for wind,” it says."),
        ("Crews will get no more loans.", "“This is a blow to each trawler,” Ann Lee said."),
        ("Mayor Ilse Varga toured the quay.", "Once every trawler sails, she will take a rest."),
        ("Northmark Towing owns both wrecks.", "The company said one trawler could be raised."),
        ("“Help is near,” said Mayor Ilse Varga, “and soon.", "Every trawler will sail by June.”"),
    ],
)
def test_a_sentence_that_leans_comes_with_its_neighbour_or_stays_out(before, leaning):
    documents = [f"{LEAD} {FERRY}\n\n{before} {leaning}", f"Governor Tom Reyl said little. {MORE}"]
    came = False
    for words in range(16, 70, 4):
        summary = lines(*documents, words=words, query="trawler")
        if leaning in summary:
            came = True
            assert summary[summary.index(leaning) - 1] == before
    assert came


def test_a_pronoun_brings_its_speaker_and_not_just_the_nearest_name():
    speaker = "Sheriff Ada Quill said an arrest had been made."
    between = "A search of the sheds turned up Tom Reyl, she said."
    leaning = "Stolen diesel was found in a locked van, she said."
    summary = lines(
        " ".join([LEAD, FERRY, MORE, speaker, between, leaning]), sentences=4, query="diesel"
    )
    assert summary[0] == LEAD and summary[-1] == leaning
    assert summary[-2] == speaker or summary[-3:-1] == [speaker, between]


def test_a_surname_waits_for_its_introduction():
    introduction = "Harbour master Tom Reyl has run the port for twenty years."
    surname = "Reyl wants a taller breakwater built before next winter."
    document = " ".join([LEAD, introduction, MORE, FERRY, surname])
    assert lines(document, sentences=3, query="taller breakwater") == [LEAD, introduction, surname]
    assert surname not in lines(document, sentences=1, query="breakwater")


def test_a_turn_in_a_transcript_is_not_taken_for_a_dateline():
    turn = "VARGA: The council did nothing wrong at any point."
    assert lines("\n\n".join([LEAD, MORE, turn, FERRY]), words=99) == [LEAD, MORE, FERRY]


def test_a_fact_is_told_once_and_the_other_telling_is_shown():
    other = "Fixing the sea wall will cost five million dollars, according to engineers."
    summary = pobrl.summarize([f"{LEAD} {MORE}", f"{FERRY} {other}"], words=200)
    (told,) = [sentence for sentence in summary.sentences if "million" in sentence.text]
    assert {told.text, *(copy.text for copy in told.displaced)} == {MORE, other}


def test_the_summary_opens_on_the_event():
    reaction = f"“It was a terrible night for the town,” said Mayor Ilse Varga. {MORE} {FERRY}"
    assert lines(reaction, f"{LEAD} Nobody was hurt.", words=60)[0] == LEAD


def test_the_order_wrapping_and_repeats_of_files_change_nothing(clusters):
    for cluster in clusters:
        documents = cluster.documents
        expected = lines(*documents)
        assert all(lines(*order) == expected for order in list(permutations(documents))[:6])
        assert lines(*documents, documents[0], "  \n") == expected
        paragraphs = [document.split("\n\n") for document in documents]
        wrapped = [
            "\n\n".join(textwrap.fill(p, 72, break_on_hyphens=False) for p in document)
            for document in paragraphs
        ]
        assert lines(*("\ufeff" + text.replace("\n", "\r\n") for text in wrapped)) == expected


def test_an_unrelated_file_is_named_and_left_out(clusters):
    for cluster in clusters:
        names = [*"abcdef"[: len(cluster.documents)], "soup.txt"]
        assert not pobrl.summarize(cluster.documents).notices
        summary = pobrl.summarize([*cluster.documents, RECIPE], names=names, words=400)
        assert summary.notices[0] == "soup.txt seems unrelated to the rest; left out"
        assert all(names[sentence.document] != "soup.txt" for sentence in summary.sentences)


def test_two_files_with_nothing_in_common_are_both_named(clusters):
    documents = [cluster.documents[0] for cluster in clusters[:2]]
    summary = pobrl.summarize(documents, names=["a.txt", "b.txt"])
    assert summary.notices == ("a.txt and b.txt seem to be about different things",)


def test_a_query_steers_the_summary(clusters):
    documents = clusters[0].documents
    assert "fenders" not in str(pobrl.summarize(documents, words=50))
    steered = lines(*documents, words=50, query="Why were there no fenders?")
    assert "fenders" in " ".join(steered[1:])
    missed = pobrl.summarize(documents, query="zebras")
    assert str(missed) == str(pobrl.summarize(documents))
    assert "no effect" in missed.notices[0]


@pytest.mark.parametrize(
    "documents",
    [
        [f"{LEAD} {MORE} {FERRY}"],
        ["Rain fell. Roads closed. Schools shut."],
        [
            "The launch moves to 14 May because the payment tests failed. Priya will tell the "
            "customers. We need two more testers.",
            "Payment tests failed again, so the launch is now on 14 May. The budget is unchanged.",
        ],
        [
            "I love this kettle. It boils a full litre in three minutes. The lid is a bit stiff.",
            "Great kettle, and it boils very fast. My only complaint is that the handle gets hot.",
            "Mine started leaking after two months. I had to send it back for a refund.",
            "Fast and quiet. I use it every morning for tea. The cord is too short for my kitchen.",
        ],
        [
            "Шторм закрыл порт в понедельник и потопил две лодки. Ремонт дамбы обойдётся в четыре "
            "миллиона. Паромы отменены до пятницы. Никто из жителей не пострадал."
        ],
        [
            "तूफ़ान के कारण सोमवार को बंदरगाह बंद रहा। दीवार की मरम्मत में चार करोड़ लगेंगे। "
            "नौकाएँ शुक्रवार तक रद्द हैं। किसी को चोट नहीं आई।"
        ],
    ],
)
def test_short_and_unusual_inputs_get_a_real_summary(documents):
    summary = pobrl.summarize(documents)
    assert 0 < len(str(summary).split()) <= len(" ".join(documents).split()) // 2
    assert not summary.notices


def test_a_sentence_that_cannot_stand_alone_is_a_last_resort_with_a_notice():
    summary = pobrl.summarize([f"Advertisement\n\n{LEAD} It was the worst in years."], words=8)
    assert str(summary) == "It was the worst in years."
    assert "context" in summary.notices[0]


PIECES = [LEAD, MORE, "He said", "the company", "Ada Quill", "Quill", "OSLO (AP) —", "(CNN)", "…"]
PIECES += ["“", "”", '"', "'", ".", "?", ":", ",", "(", ")", "\n", "\n\n", "\ufeff", "-", "ß", "1"]
PIECES += ["\n- ", "\n  - ", "Do not", "Ann Lee: ", "That was wrong.", "\n\n“", "\r\n"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25)


@settings(max_examples=150)
@given(
    st.lists(texts.map(" ".join) | texts.map("".join), max_size=3), st.none() | st.integers(15, 60)
)
def test_any_text_gives_whole_distinct_sentences_within_the_limit(documents, words):
    documents = [*documents, FERRY]
    summary = pobrl.summarize(documents, words=words, method="lead")
    assert 0 < len(str(summary).split()) <= (words or 250)
    assert len({(s.document, s.end) for s in summary.sentences}) == len(summary.sentences)
    for sentence in json.loads(json.dumps(summary.to_dict()))["sentences"]:
        source = documents[sentence["document"]][sentence["start"] : sentence["end"]]
        assert source.split() == sentence["text"].split()


def test_a_lead_in_comes_only_with_its_quotation():
    lead_in, quotation = "The harbour board issued this statement:", "“Every berth will reopen.”"
    assert everything(lead_in, quotation) == [LEAD, lead_in, quotation, MORE, FERRY]
    assert lead_in not in everything(lead_in)


def test_a_speaker_known_only_by_her_job_follows_her_own_name():
    named, described = "Singer Ada Quill lost a yacht.", "The singer said her piano was aboard."
    other = "Singer Ilse Varga will give a concert on the quay for the harbour fund on Sunday."
    documents = [f"{LEAD} {other} {MORE} {FERRY}", f"Gales hit Port Ellery. {named} {described}"]
    came = False
    for words in range(16, 80, 4):
        if described in (summary := lines(*documents, words=words, query="piano")):
            came = True
            assert summary[summary.index(described) - 1] == named
    assert came


def test_reviews_open_on_what_they_share():
    reviews = [
        "Mine started leaking after two months. I had to send it back for a refund.",
        "I love this kettle. The kettle boils a full litre fast. The lid is a bit stiff.",
        "Great kettle, and it boils very fast. My only complaint is that the handle gets hot.",
        "My kettle boils fast and I use it every morning. The cord is too short for my kitchen.",
    ]
    assert "kettle" in lines(*reviews)[0]


def test_a_flaw_that_hundreds_of_files_share_stays_out():
    advert = "Click here for {} more stories on the storm that closed the harbour of Port Ellery."
    documents = [f"{advert.format(n)}\n\n{LEAD}\n\n{MORE}" for n in range(300)]
    assert lines(*documents, words=100) == [LEAD, MORE]


def test_any_agent_with_predict_can_be_edited_and_steered():
    class Last:
        def predict(self, observation, **_):
            mask = observation["action_mask"]
            return np.array([np.flatnonzero(row[:-1]).max(initial=0) for row in mask]), None

    long = "Divers searched the harbour until dark and found no sign that anyone had been aboard."
    document = "\n\n".join(
        [LEAD, long, MORE, FERRY, "Click here for more stories about the coast."]
    )
    assert lines(document, model=Last(), words=28) == [LEAD, FERRY]
    assert lines(document, model=Last(), words=28, query="repairs") == [LEAD, MORE]


@settings(max_examples=40)
@given(st.randoms(use_true_random=False), st.none() | st.integers(30, 300))
def test_a_cluster_is_edited_the_same_alone_and_in_a_batch(clusters, random, words):
    paragraphs = [p for cluster in clusters for d in cluster.documents for p in d.split("\n\n")]
    mixed = [
        Cluster(f"{i}", tuple("\n\n".join(random.sample(paragraphs, 4)) for _ in range(i)))
        for i in (3, 1, 2)
    ]
    summarizer = pobrl.Summarizer(words)
    for cluster, summary in zip(mixed, summarizer.many(mixed), strict=True):
        assert str(summary) == str(summarizer(cluster.documents))
        assert summary.notices == summarizer(cluster.documents).notices
        assert 0 < len(str(summary).split()) <= (words or inf)


def test_a_text_that_reports_no_event_keeps_its_own_order():
    minutes = (
        "Hiring is frozen until March. Priya leads the migration. Legal will check the lease. "
        "The office party moves to Friday. Action items go to the tracker."
    )
    starts = [sentence.start for sentence in pobrl.summarize(minutes, words=30).sentences]
    assert len(starts) > 2 and starts == sorted(starts)


def test_a_bare_quotation_in_a_new_paragraph_does_not_inherit_a_speaker_twice():
    first = "“Help is near,” said Mayor Ilse Varga. “Every trawler will sail by June.”"
    assert "Nobody believes" not in " ".join(everything(first, "“Nobody believes the mayor.”"))


def test_a_first_person_post_among_articles_stays_out():
    post = "I own a trawler in the harbour. I watched the storm sink my boat. I blame the council."
    assert "I " not in " ".join(lines(f"{LEAD} {MORE} {FERRY}", post, words=200))


def test_a_file_on_a_neighbouring_story_yields_to_the_main_one(clusters):
    main, other = clusters[0].documents, clusters[1].documents[0]
    neighbour = f"{main[0].split('.')[0]}.\n\n{other}"
    summary = pobrl.summarize([*main, neighbour], words=100)
    assert not any(sentence.text in other for sentence in summary.sentences)


def test_a_pronoun_for_someone_in_the_same_sentence_needs_no_other():
    lead = "A Dutch yachtsman says he rescued two crews when a storm sank their boats on Monday."
    summary = pobrl.summarize(f"{lead} {MORE} {FERRY}", sentences=1)
    assert str(summary) == lead and not summary.notices


def test_near_copies_and_unrelated_files_do_not_make_room_for_the_whole_article(clusters):
    article = clusters[0].documents[0]
    summary = pobrl.summarize([article, f"{article} Updated at noon.", " ".join([RECIPE] * 9)])
    assert len(str(summary).split()) <= (len(article.split()) + 3) * 2 // 3


def test_a_lead_that_ends_on_its_source_can_open():
    lead = (
        "Port Ellery's harbour will reopen in June after a storm repair, the council said Monday."
    )
    assert lines(f"Harbour to reopen\n\n{lead}\n\n{MORE} {FERRY}", words=40)[0] == lead


@pytest.mark.parametrize("words", [None, 500])
def test_an_event_retold_in_other_words_is_told_once_however_much_room_there_is(words):
    retold = "Two fishing boats went down on Monday when gales battered the harbour, police said."
    summary = lines(f"{LEAD} {MORE}", f"{retold} {FERRY}", words=words)
    assert (LEAD in summary) != (retold in summary)


def test_notes_that_only_sometimes_say_we_keep_those_sentences():
    decision = "We agreed on Tuesday to move the product launch to October."
    notes = [
        f"{decision} Priya will rewrite the billing code. Testing takes two weeks. Tom is away.",
        "The launch is late because billing fails. I asked Dana to warn them. We meet on Friday.",
    ]
    assert decision in lines(*notes, words=200)


RUNNING = [
    "Mayor Ilse Varga said: <Every trawler crew has lost its gear.",
    "<Loans will reach each skipper by June.",
    "<Nobody will have to leave the town.>",
]


@pytest.mark.parametrize("marks", ["“”", '""', "‘’", ["``", "''"]])
def test_a_quotation_of_several_paragraphs_comes_whole_with_one_pair_of_marks(marks):
    quoted = [text.replace("<", marks[0]).replace(">", marks[1]) for text in RUNNING]
    whole = [quoted[0], *(text.removeprefix(marks[0]) for text in quoted[1:])]
    document = "\n\n".join([LEAD, *quoted, MORE, FERRY])
    came = set()
    for words in range(16, 80, 6):
        summary = pobrl.summarize([document], words=words, query="loans for skippers").sentences
        assert all(document[each.start : each.end] == each.text for each in summary)
        came.add(tuple(each.text for each in summary if each.text not in (LEAD, MORE, FERRY)))
    assert came == {(), tuple(whole)}


def test_the_last_paragraph_of_a_quotation_keeps_its_mark_when_it_comes_alone():
    last = "“Loans will reach each skipper by June,” said Mayor Ilse Varga."
    document = "\n\n".join([LEAD, MORE, "“Every trawler crew has lost its gear.", last, FERRY])
    assert lines(document, sentences=2, query="loans for skippers") == [LEAD, last]


def test_a_quotation_that_runs_on_and_never_closes_stays_out():
    unclosed = [text.replace("<", "“").rstrip(">") for text in RUNNING]
    assert everything(*unclosed) == [LEAD, MORE, FERRY]


def test_a_missing_mark_does_not_give_one_speaker_the_words_of_the_next():
    first = "Mayor Ilse Varga said: “Every trawler crew has lost its gear."
    second = "“The council did nothing to protect the boats,” said skipper Tom Reyl."
    assert everything(first, second) == [LEAD, second, MORE, FERRY]


@pytest.mark.parametrize(
    "denial",
    [
        "That was wrong, police said.",
        "The harbour board says this is false.",
        "Northmark Towing has denied the claim.",
        "The skipper's lawyer called the allegation baseless.",
        "That is the claim in one video, which police dispute.",
        "But tests found no alcohol in anyone aboard.",
        "Police, however, put it down to a failed pump.",
        "Tom Reyl has repeatedly denied any wrongdoing.",
        "An inquiry found\r\nno\r\nevidence of alcohol.",
        "Or so it was thought until divers saw the hull.",
    ],
)
def test_a_claim_comes_with_its_denial_or_stays_out(denial):
    claim = "Early reports blamed a drunken skipper for the loss of both boats."
    document = f"{LEAD} {MORE} {FERRY}\n\n{claim} {denial}"
    assert claim not in lines(document, sentences=2, query="drunken skipper")[1:]
    assert lines(document, sentences=3, query="drunken skipper") == [
        LEAD,
        claim,
        " ".join(denial.split()),
    ]


def test_a_second_lead_does_not_fill_a_limit():
    leads = [
        "Norvale Steel will close its Garrick plant in June with the loss of 900 jobs.",
        "Some 900 steelworkers will be laid off when Norvale shuts its Garrick works this summer.",
    ]
    documents = f"{leads[0]} The plant opened in 1954.", f"{leads[1]} Unions will vote on a strike."
    assert len(set(leads) & set(lines(*documents, words=60))) == 1


@pytest.mark.parametrize("options", [{}, {"words": 9}, {"sentences": 1}, {"query": "it"}])
@pytest.mark.parametrize("documents", [["It is so."], ["It is so.", "Do not"]])
def test_text_with_no_content_word_gets_a_summary(documents, options):
    assert lines(*documents, **options)[0] in documents


@pytest.mark.parametrize("told", ["The storm drowned four trawler crews.", "Four crews drowned."])
@pytest.mark.parametrize("when", ["in 1987", "forty years ago", "last year"])
def test_a_sentence_about_another_year_comes_with_its_date_or_stays_out(when, told):
    past = [f"The harbour also flooded {when}.", told]
    document = f"{LEAD} {MORE} {FERRY}\n\n{' '.join(past)}"
    assert lines(document, sentences=3, query="drowned crews") == [LEAD, *past]
    assert past[1] not in lines(document, sentences=1, query="drowned crews")


def test_a_sentence_with_its_own_day_needs_no_earlier_date():
    today = "Divers raised one trawler on Tuesday."
    document = f"{LEAD} {MORE} {FERRY}\n\nThe harbour last flooded in 1987. {today}"
    assert lines(document, sentences=2, query="divers") == [LEAD, today]


FATHER = "Mayor Tom Reyl resigned on Monday after a storm wrecked the harbour of Port Ellery."
SON = "His son, Councilman Greg Reyl, kept his seat."
PLANS = "Reyl, 36, plans a campaign for a taller breakwater."


def test_a_bare_surname_follows_the_namesake_that_it_followed_in_its_source():
    document = f"{FATHER} {SON} {PLANS}\n\n{MORE} {FERRY}"
    assert lines(document, sentences=3, query="taller breakwater") == [FATHER, SON, PLANS]
    assert PLANS not in lines(document, sentences=2, query="taller breakwater")


@pytest.mark.parametrize("words", range(20, 90, 10))
def test_a_bare_surname_does_not_pass_to_the_namesake_of_another_file(words):
    daughter = "Singer Nina Reyl has cancelled a concert in Port Ellery since the harbour storm."
    illness = "Reyl was treated for a throat infection in the spring."
    summary = lines(
        f"{FATHER} {MORE} {FERRY}", f"{daughter} {illness}", words=words, query="throat infection"
    )
    assert illness not in summary or summary[summary.index(illness) - 1] == daughter


def test_a_middle_name_makes_no_namesake():
    other = "Tom Arthur Reyl had led Port Ellery for nine years before the storm hit the harbour."
    wish = "Reyl wants a taller breakwater."
    documents = f"{FATHER} {MORE} {FERRY}", f"{other} Insurers expect many claims. {wish}"
    assert lines(*documents, sentences=2, query="taller breakwater") == [FATHER, wish]


def test_answers_to_a_query_do_not_crowd_out_the_opening():
    answers = [f"{name} lost a trawler." for name in ("Ann Lee", "Ada Quill", "Ilse Varga")]
    summary = lines(" ".join([LEAD, MORE, *answers, FERRY]), sentences=2, query="lost trawler")
    assert summary[0] == LEAD and summary[1] in answers


def test_lower_cased_text_keeps_its_people_and_its_sentences(clusters):
    named = "ilse varga toured the quay at dawn and promised that she would find loans."
    leaning = "she also wants a taller seawall."
    article = re.sub(
        r"(?<![.\n] )(?<!\n)(?!^)[A-Z]", lambda m: m[0].lower(), clusters[0].documents[0]
    )
    document = f"{article}\n\n{named} {leaning}"
    assert lines(document, sentences=2, query="loans")[1:] == [named]
    assert lines(document, sentences=3, query="seawall")[1:] == [named, leaning]


def test_a_lead_may_name_its_speaker_in_a_first_clause():
    lead = "When Ada Quill reported her trawler missing on Monday, she told police it was stolen."
    summary = pobrl.summarize(f"{lead} {MORE} {FERRY}", words=99)
    assert summary.sentences[0].text == lead


@pytest.mark.parametrize(
    "promise",
    [
        "The harbour board sent the following advice to skippers.",
        "Skippers know that this is not the first time for such a loss.",
    ],
)
def test_a_promise_is_kept_or_not_made(promise):
    kept = "Every boat should be moved inland before a gale."
    document = f"{LEAD} {promise} {kept}\n\n{MORE} {FERRY}"
    assert promise not in lines(document, sentences=1, query="skippers")
    assert lines(document, sentences=3, query="skippers") == [LEAD, promise, kept]


@pytest.mark.parametrize(
    "line",
    [
        "Support local journalism by becoming a member today.",
        "Ann Lee is a reporter covering transport for the Ellery Courier.",
    ],
)
def test_a_line_that_a_site_has_on_every_page_stays_out(clusters, line):
    pages = [f"{article}\n\n{line}" for article in clusters[0].documents]
    assert line not in lines(*pages, words=1000)


def test_footnote_marks_change_nothing(clusters):
    article = clusters[0].documents[0]
    marked = re.sub(r"(?<=[a-z]{4}\.)(?=\s)", "[12][a]", article)
    assert marked != article and lines(marked) == lines(article)


@pytest.mark.parametrize("words", range(8, 14))
def test_a_footnote_mark_of_two_words_does_not_break_a_limit(words):
    text = (
        "The port was run by Orra Inc.[citation needed] until it closed. It sank.[note 1] It rose."
    )
    assert len(str(pobrl.summarize(text, words=words)).split()) <= words


def test_a_wrapped_headline_is_not_taken_for_a_list():
    headline = "Storm sinks two fishing boats and closes the harbour of the town of "
    headline += "Port Ellery for a week, the mayor says"
    paragraphs = [headline, LEAD.rstrip("."), MORE.rstrip(".")]
    wrapped = "\n\n".join(textwrap.fill(each, 70) for each in paragraphs).replace("\n", "\r\n")
    assert "of\r\nPort" in wrapped
    assert headline in lines(wrapped, words=99)


@pytest.mark.parametrize("voice", ["I warned the mayor about it for years.", "A total disgrace!"])
def test_the_rest_of_a_pasted_statement_is_not_given_as_fact(voice):
    claim = "The sea wall was never inspected by the council."
    assert everything(f"{claim} {voice}") == [LEAD, MORE, FERRY]


def test_a_lead_comes_with_a_but_that_denies_it():
    denial = "However, the port said there was no evidence of any sinking."
    assert lines(f"{LEAD} {denial} {MORE} {FERRY}", sentences=2, query="ferries") != [LEAD, FERRY]


def test_a_pronoun_does_not_reach_over_a_refused_sentence_of_its_paragraph():
    answer = "A: My brother Tom spent a year at sea. When he came home nobody would hire him."
    assert not any("hire" in line for line in everything("Ada Quill spoke to Ned Price.", answer))


@pytest.mark.parametrize(
    ("claim", "between", "denial"),
    [
        ("A dredger cracked the sea wall.", "Vandals cut the moorings.\n\n", "Neither is true."),
        ("Quill proposed a levy on boats.", "It would start in July. ", "The motion failed 2-2."),
        ("Witnesses initially reported a third wreck.", "", "Police later counted only two."),
        ("Tom Reyl was arrested over the moorings.", "", "He was never charged."),
    ],
)
@pytest.mark.parametrize("count", [2, 3, 4, 9])
def test_a_claim_comes_with_a_denial_that_is_further_on(claim, between, denial, count):
    document = f"{LEAD}\n\n{claim} {between}{denial}\n\n{MORE}\n\n{FERRY}"
    summary = lines(document, sentences=count, query=claim)
    assert (claim in summary) <= (denial in summary) and (count < 9 or claim in summary)


@pytest.mark.parametrize("denial", ["had denied the allegations for a week", "denies the charges"])
def test_a_lead_can_open_though_a_denial_follows(denial):
    lead = "Harbour master Tom Reyl resigned on Tuesday after he was charged with stealing diesel."
    reaction = "Councillor Ada Quill demanded to know when the mayor learned of the diesel theft."
    summary = lines(f"{lead}\n\nReyl {denial}.\n\n{MORE}", f"{reaction} {FERRY}", words=60)
    assert summary[0] == lead


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("noise", "Neighbours say that the pumps are too noisy."),
        ("tourism", "About three hundred tourists left the town early."),
    ],
)
def test_a_query_finds_another_form_of_its_word(query, sentence):
    summary = pobrl.summarize(f"{LEAD} {MORE} {FERRY} {sentence}", sentences=2, query=query)
    assert str(summary).splitlines() == [LEAD, sentence] and not summary.notices


def test_a_denial_further_on_leaves_other_facts_free():
    minutes = f"{LEAD} {MORE} Lee moved to raise the fees. The motion failed 3-4.\n\n{FERRY}"
    assert lines(minutes, sentences=2, query="repairs") == [LEAD, MORE]


@pytest.mark.parametrize(("query", "word"), [("county", "count"), ("policy", "police")])
def test_a_query_does_not_find_a_word_that_only_looks_alike(query, word):
    (notice,) = pobrl.summarize(f"{LEAD} The {word} came late. {MORE}", query=query).notices
    assert "no effect" in notice


def test_a_refusal_is_no_denial():
    claim = "Tom Reyl was found guilty of cutting the moorings."
    document = f"{LEAD} {FERRY} {claim} A judge denied his request for bail. {MORE}"
    assert lines(document, sentences=2, query="guilty") == [LEAD, claim]


def test_a_lead_can_open_without_the_but_that_follows_it():
    document = f"{LEAD} But the town's beaches stayed open. {MORE} {FERRY}"
    assert lines(document, sentences=1) == [LEAD]
