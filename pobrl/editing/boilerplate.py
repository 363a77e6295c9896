"""What is on the page but is not the story: datelines, captions, credits, adverts and tweets."""

import re

from pobrl.editing.english import AUXILIARIES, CITIES, OTHER_VERBS, SPEECH_VERBS, WEEKDAYS
from pobrl.editing.phrases import Phrases
from summ_env.paragraphs import on_one_line

_CAPITALS = r"[A-ZÀ-Þ][A-ZÀ-Þ.'’-]{2,}(?: [A-ZÀ-Þ.'’-]{2,}){0,3}"
_TITLED = r"[A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*){0,2}"
_REGION = rf"(?:, {_TITLED}(?: \d+)?){{0,2}}"
_AGENCY = r"\( ?(?:[A-Z][\w./!&-]*|ap|afp|cnn|reuters)(?: [A-Z\d][\w./-]*){0,3} ?\)"
_DASH = r"(?:[—–―]|--|- )"
_DATELINES = [
    rf"(?:(?:{_CAPITALS}|{_TITLED}){_REGION} ?)?{_AGENCY} ?(?:{_DASH}|:)",  # Oslo (AP) —
    rf"(?:{_CAPITALS}{_REGION} |{_TITLED} (?=\(CNN))?{_AGENCY}",  # (CNN)
    rf"{_CAPITALS}{_REGION}(?:, \d{{4}})? /[A-Z][\w -]{{3,30}}/ ?{_DASH}",  # OSLO /Wire/ --
    rf"{_CAPITALS}(?:/{_CAPITALS})?{_REGION} ?(?:{_DASH}|[•|]|:(?! ?“))",  # OSLO, Norway —
    r"[A-Z]{4,}(?: [A-Z]{3,})?(?= (?:An?|The) [A-Z]?[a-z])",  # OSLO A ferry
    rf"{_TITLED}, {_TITLED} ?{_DASH}(?= ?[A-Z])",  # Salem, Ore. —
    rf"{_DASH}|[•◦▪‣·]|\* |\d{{1,2}}[.)] (?=[A-Z])",  # a bullet, or what a lost dateline left
]
_DATELINE = re.compile(rf"(?:{'|'.join(_DATELINES)}) ?(?=[^\W_]|[“‘'\[])")
_VERDICT = re.compile(  # on what follows, which would otherwise pass for a place
    r"\b(?:NOT?|NEVER|TODO|DRAFT|FALSE|FAKE|HOAX|MYTH|RUMOU?R|CLAIM|SATIRE|PARODY|OPINION|EDITORIAL"
    r"|ADVERT\w*|POLICE|(?!UPDATED|UNITED)[A-Z]{4,}ED(?!,| \())\b"
)
_AT_A_PLACE = r"\b(?:[Ii]n|at|of|from|near|outside)(?:\s+[A-Z]\w+)?"
_TOP = 5000  # characters of a document, in which its place is looked for
_HARMLESS = CITIES | {"update", "updated", "breaking", "exclusive"}  # by the last word

_PICTURE = "photo|photos|photograph|image|images|picture|video|illustration|screenshot"
_FURNITURE = Phrases(
    # Captions and credits
    f"file|handout|undated|enlarge|toggle|hide {_PICTURE}|caption",
    f"{_PICTURE}|media caption|copyright|credit|courtesy|via|provided|playback|above|below",
    "photo|photograph|illustration by",
    "ap|afp|staff photo",
    "this photo|image|picture shows|from|released|taken|made",
    "getty images",
    "wireimage|pictured",
    "is|are seen|shown|displayed in|at|on|outside|inside|beside|during|from|here|after|near",
    "pose|poses for|with",
    "from left",
    "contributed reporting",
    "contributed to this",
    "reporting|editing by",
    "all rights reserved",
    # Adverts, and the site speaking of itself
    "click|tap here|on|to|for|the",
    "sign up for|to|here|now",
    "read|learn more",
    "check out the|our|these",
    "continue reading",
    "log|sign in to continue|read|comment",
    "story continues|continued|highlights",
    "advertisement continue|story",
    "follow|like|join|email|contact us|me on|at",
    "can be reached at",
    "share|email this",
    "this story|article|website|page|transcript|feed|browser|crawl",
    "uses|accept cookies",
    "breaking news alerts|emails",
    "delivered weekday|daily|straight",
    "your inbox",
    "stay up to date",
    "please review|visit|see|call|contact",
    "video|clip|see|seen|watch|it above|below",
    "anyone with information",
    "pic twitter",
    "am|pm gmt|utc|est|edt|cst|cdt|pst|pdt|et",
    # The foot of an email
    "intended|named recipient",
    "email|message|transmission in error",
    "transmitted by|with this",
    "sent from my",
)
_ALSO_SUBJECTS = Phrases(
    "subscribe|newsletter|newsletters|javascript|autoplay|embed|http|https|www|crawls",
    "getty|shutterstock|istock",
    "privacy policy",
)
_LABELLED = r"\b[^:.]{0,12}(?::| [-–—] )"
_NOTE = re.compile(rf"(?i)(?:also|update[sd]?|correction|note|previously|earlier){_LABELLED}")
_LABEL = re.compile(
    r"(?i:photos?|images?|video|watch|read|related|more|see also"
    rf"|editor.s note|source|credit|file|published){_LABELLED}"
    r"|(?:More from|Play|Above,|Below,|By \S+ \S+ (?:and|/)) "
    r"|In (?:this|an? undated) [^.]{0,40}(?:\. \d[^.]{0,20})?(?:photo|image)"
)
_ASIDE = re.compile(r"[A-Z][\w.]+ [A-Z]\w+: [^“]|[QA]: |[(\[/]")  # or a turn in a transcript
_RUN_TOGETHER = re.compile(  # a button or a banner, with a sentence that the judge thinks sound
    r"(?:CLOSE|Enlarge|Advertisement) |(?:\d+\. )?[A-Z]+(?:\W+[A-Z]+){4}\b"
)
_AROUND_A_REVIEW = re.compile(
    r"\d\.\d out of 5 stars|Reviewed in .{0,40} on [A-Z\d]|Verified [Pp]urchase"
    r"|[\w,]+ (?:person|people) found this"
)
_ODD_MARK = re.compile(  # but not "C#", "#412" or "her @name account"
    r"[|©►▶→<>{}@#](?<!(?:her|his|its|the|tag) [@#])(?:(?<!#)|[^\W\d])"
)
_CAPTION_ASIDE = re.compile(
    r"[,(] ?(?:(?:far |second |top )?(?:left|right|cent(?:er|re)|L|C) ?[,)]"  # Ann Lee, left,
    r"|(?:on )?[A-Z][a-z.]+ \d\d?, \d{4}\.$"  # in Oslo, May 3, 2031.
    r"|[A-Z][a-z]+day, [A-Z][a-z.]+ \d\d?, \d{4})"
)
_CREDIT = re.compile(
    r"[.!?…”\"] ?[(\[](?:[A-Z]|photo|image|credit)[^()]*[)\]]$"  # ... roof. (Ann Lee/Agency)
    r"|[.!?”\"] [^.]*(?:\w ?/ ?[A-Z]|Getty|Photo|Credit|Courtesy|Image|REUTERS|AP\b)"
    r"[^.]*(?:\.com)?$"
    r"|\(@\w+\) \w+ \d+, \d+$"  # the signature of a tweet
    r"|\.(?: |\.\. )(?:less|more)$"  # a gallery's button
)
_YEAR = re.compile(r"in [12]\d{3}")
_REPORTING = AUXILIARIES | OTHER_VERBS | SPEECH_VERBS
_DOUBTED, _MUCH_DOUBTED = 0.3, 0.8
_SHORTEST_TABLE = 12  # words
_LONGEST_CAPTION = 500  # characters


def dateline_length(sentence: str, document: str) -> int:
    """How many characters at the start of ``sentence`` are a dateline, an agency or a bullet.

    What may be a label, a speaker or the sentence's subject is none of those.
    """
    if not (found := _DATELINE.match(sentence)):
        return 0
    start = found[0]
    if _VERDICT.search(start) or _LABEL.match(sentence):
        return 0
    if sentence[len(start)].islower() and start[1:] != start[1:].lower():
        return 0  # NASA — the space agency — said
    name, colon, _ = start.partition(":")
    if colon and name.isupper() and "(" not in name and name.split()[-1].lower() not in _HARMLESS:
        place = r"\s+".join(map(re.escape, name.title().split()))
        return len(start) * bool(re.search(rf"{_AT_A_PLACE}\s+{place}\b", document[:_TOP]))
    return len(start)


def is_boilerplate(narration: str, words: list[str], junk: float, notes: bool) -> bool:
    """Whether a sentence belongs to the page around a story, by what it has outside quotations.

    A story may use the page's words too, so those need ``junk``, the judge's chance, to agree.
    """
    if junk > _MUCH_DOUBTED and (_ALSO_SUBJECTS.occur_in(words) or _NOTE.match(narration)):
        return True
    if junk > _DOUBTED and (_FURNITURE.occur_in(words) or _LABEL.match(narration)):
        return True
    if not notes and (_describes_a_scene(narration, words) or _ASIDE.match(narration)):
        return True
    return (
        (len(words) > _SHORTEST_TABLE and 2 * sum(map(str.isdigit, words)) > len(words))
        or bool(_ODD_MARK.search(narration) or _CAPTION_ASIDE.search(narration))
        or bool(_RUN_TOGETHER.match(narration) or " MORE" in narration)
        or bool(_AROUND_A_REVIEW.match(narration))
    )


def _describes_a_scene(narration: str, words: list[str]) -> bool:
    """Whether a sentence ends on a date but has no past tense: *A ship leaves port on Monday.*"""
    return (
        (not WEEKDAYS.isdisjoint(words[-2:]) or _YEAR.fullmatch(" ".join(words[-2:])) is not None)
        and _REPORTING.isdisjoint(words)
        and not any(word.endswith("ed") for word in words)
        and any(word.endswith("s") and word in narration for word in words[1:10])
    )


def is_credited(paragraph: str) -> bool:
    """Whether a paragraph ends as a caption or an embedded tweet does, with whose it is."""
    if paragraph[-1] in '.”"' or len(paragraph) > 2 * _LONGEST_CAPTION:
        return False
    paragraph = on_one_line(paragraph)
    return len(paragraph) <= _LONGEST_CAPTION and bool(_CREDIT.search(paragraph[-150:]))
