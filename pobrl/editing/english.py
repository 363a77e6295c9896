"""The English word lists behind the editing rules. In other languages they match very little."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = _words("""
    about above according across after against along amid among around as at before behind below
    between beyond by despite during following for from in inside into like near of off on onto
    out outside over per since than through throughout to toward towards under unlike until up
    upon via with within without
""")
SUBORDINATORS = _words("although because if once though unless when whenever whether while")
AUXILIARIES = _words("""
    am are be been being can could did do does had has have is may might must should was were will
    would
""")
FIRST_PERSON = _words("i me my myself")
WE_AND_YOU = _words("we our ours you your yours")
FUNCTION_WORDS = (
    PREPOSITIONS
    | SUBORDINATORS
    | AUXILIARIES
    | FIRST_PERSON
    | WE_AND_YOU
    | _words("""
        a all also an and another any both but d each even every few he her here him his how
        however it its just last ll m many meanwhile more most much neither next no nor not now
        one only or other re s she so some still such t that the their them then there these
        they this those three too two ve very what where which who whom whose why yet
    """)
)
REPORTING = _words("according said says told")
SPEECH_VERBS = _words("""
    according acknowledged added adding adds admitted admits announced argued argues asked asks
    claimed claims concluded concludes continued continues declared explained explains insisted
    joked noted notes posted read reads recalled recalls replied reported reports responded said
    say saying says stated states telling tells testified told tweeted warned warns write writes
    writing wrote
""")
OTHER_VERBS = _words("""
    appears became began broke brought came comes drew drove fell felt fled flew found gave got
    held hit includes kept led left lost made marks means met put ran remains rose sank saw seems
    sent set shot shows shut sold spoke stood struck suggests took went won
""")
"""Common verbs that do not end in -ed, to tell a report from a caption."""
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
CALENDAR = WEEKDAYS | _words("""
    january february march april may june july august september october november december feb aug
    sept oct nov dec today tonight yesterday
""")
CITIES = _words("""
    bangkok beijing beirut bengaluru berlin brussels cairo chennai colombo delhi dhaka dubai geneva
    islamabad jakarta jerusalem kabul karachi kolkata lahore london lumpur manila moscow mumbai
    paris riyadh rome seoul singapore sydney tehran tokyo washington york
""")
"""Those that most often date a report with a colon, which a speaker's name also takes."""
TITLES = _words("""
    adm brig capt cmdr col cpl det dr gen gov insp lt maj prof pvt rep rev sen sgt spc supt
""")
PEOPLE = _words("""
    activist actor actress agent aide analyst artist attorney author baby boy boyfriend brother
    candidate captain ceo chairman chief child coach comedian commander congressman dad daughter
    defendant deputy detective director doctor driver employee executive expert father fiance
    founder friend girl girlfriend governor grandfather grandmother gunman guy host husband
    journalist judge lawyer leader man manager mayor minister mom mother neighbor nurse officer
    official owner passenger pastor patient person pilot player pope president priest professor
    prosecutor queen rapper reporter researcher resident scientist secretary senator sheriff
    singer sister soldier son source spokesman spokesperson spokeswoman star student suspect
    teacher teen teenager toddler uncle victim widow wife witness woman worker writer
""")
SPOKESPEOPLE = _words("""
    attorney aunt brother capt chief coroner det detective doctor father friend lawyer lt mother
    neighbor officer official prosecutor sgt sheriff sister source spokesman spokesperson
    spokeswoman uncle witness
""")
"""People who are mostly quoted about someone else."""
BODIES = _words("""
    agency airline association board charity commission committee company council department firm
    group magazine ministry network newspaper office organisation organization outlet paper site
    station website
""")
"""Nouns for who speaks or acts, of which a story often has several."""
NOT_SURNAMES = BODIES | _words("""
    act administration air airlines airport america american army avenue bank bay beach bureau
    business center centre church city club college congress corp county court daily day democrats
    district east force foundation fund google hospital hotel house inc institute international
    island journal lake league library live media museum nations navy news north park party police
    post press republicans river road school senate service society south state states street
    times today union university valley weekly west york
""")
PERIODS = _words("""
    afternoon autumn century days evening fall month morning season spring summer time week
    weekend winter year
""")
