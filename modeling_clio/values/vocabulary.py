"""The closed classes of English words on which the rules for names and merging rest."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


PREPOSITIONS = _words(
    "about above across after against along among around as at before behind below between by despite during for from "
    "in including inside into like near of off on onto outside over since through to toward towards under until with "
    "within without"
)
DETERMINERS = _words("a an the this that these those his her its their our my your another some any each every no")
PRONOUNS = _words(
    "i me we us you he him she her it they them his hers its their our my your who whom whose which that this these "
    "those himself herself itself themselves one someone somebody something anyone everyone others what there"
)
AUXILIARIES = _words("am is are was were be been being has have had do does did will would can could may might should")
FUNCTION_WORDS = (
    PREPOSITIONS
    | DETERMINERS
    | PRONOUNS
    | AUXILIARIES
    | _words(
        "and or but nor so yet if when while where why how because although though however meanwhile then now also not "
        "all both many most several other such more than later earlier last next today yesterday tomorrow here once "
        "according following two three four five six seven eight nine ten instead still just only even s said says"
    )
)
CALENDAR = _words(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december jan feb aug sept sep oct nov dec"
)

MALE = _words(
    "he him his himself mr sir lord king prince man boy father son brother husband uncle nephew grandfather boyfriend "
    "gunman spokesman chairman businessman policeman actor"
)
FEMALE = _words(
    "she her hers herself mrs ms miss dame lady queen princess woman girl mother daughter sister wife aunt niece "
    "grandmother girlfriend spokeswoman chairwoman businesswoman policewoman actress widow"
)
# Titles that are written with a stop.
SHORT_TITLES = _words("mr mrs ms dr prof gen col lt sgt capt cpl maj det sen rep gov rev supt")
# Singular nouns for a person, which also serve as titles.
PERSON_NOUNS = (
    ((MALE | FEMALE) - PRONOUNS)
    | SHORT_TITLES
    | _words(
        "president minister chancellor secretary senator governor mayor judge justice attorney lawyer prosecutor chief "
        "officer sergeant lieutenant captain colonel general commander detective sheriff deputy trooper constable "
        "commissioner inspector agent coroner director executive ceo founder leader manager owner professor doctor "
        "pope coach player star singer writer journalist reporter spokesperson ambassador official analyst suspect "
        "victim shooter attacker bomber killer assailant defendant driver pilot passenger soldier student teacher "
        "employee resident neighbor neighbour friend cousin teen teenager child toddler baby infant person witness "
        "worker"
    )
)
COMPANY_NOUNS = _words(
    "company firm business corporation maker manufacturer automaker carmaker steelmaker chipmaker drugmaker retailer "
    "airline carrier bank lender insurer giant startup chain conglomerate"
)
GROUP_NOUNS = COMPANY_NOUNS | _words("group organisation organization agency union party")
LEGAL_FORMS = _words("inc corp corporation co company ltd limited llc plc ag sa nv gmbh")
COMPANY_ENDINGS = LEGAL_FORMS | _words(
    "group holdings industries systems technologies motors motor airlines airways bank steel energy foods "
    "pharmaceuticals electronics partners capital media logistics mining labs software"
)
PLACE_NOUNS = _words("city town village county province state region district island capital port suburb country")
# A name that holds one of these is not a person's.
THING_WORDS = (
    COMPANY_ENDINGS
    | PLACE_NOUNS
    | _words(
        "street st avenue ave road drive boulevard square park river lake valley beach bay north south east west new "
        "northern southern eastern western san los saint united national international federal republic university "
        "college school hospital center centre church court house department ministry police army force forces office "
        "council committee commission association union party agency service news times post press airport station "
        "building hotel club award awards cup league war day"
    )
)
# Forms that a stemmer does not bring back to their verb.
IRREGULAR_FORMS = dict(
    pair.split(":")
    for pair in _words(
        "shot:shoot struck:strike bought:buy sold:sell sale:sell won:win lost:lose loss:lose took:take taken:take "
        "gave:give given:give made:make paid:pay laid:lay met:meet held:hold found:find left:leave fell:fall fled:flee "
        "fallen:fall rose:rise went:go gone:go came:come broke:break broken:break caught:catch sent:send told:tell "
        "stole:steal stolen:steal sank:sink sunk:sink shook:shake slain:slay began:begin ran:run beaten:beat led:lead "
        "chose:choose chosen:choose fought:fight built:build brought:bring got:get saw:see seen:see spoke:speak "
        "death:die deaths:die dead:die injury:injure injuries:injure acquisition:acquire robbery:rob"
    )
)
# Those who often open a sentence, where a capital says nothing.
_CROWDS = _words(
    "police authorities people men women children gunmen rebel militant insurgent troop force investigator protester "
    "firefighter rescuer paramedic crew medic regulator shareholder staff management government family dozen hundred "
    "thousand fire flood storm quake earthquake blast explosion crash shot bomb voter lawmaker customer"
)
ACTORS = PERSON_NOUNS | GROUP_NOUNS | _CROWDS
PLACE_SCALES = {
    "street": _words("street st avenue ave road rd drive dr boulevard blvd lane way highway square terrace circle"),
    "venue": _words(
        "park court hospital center centre school university college church mosque airport station hotel mall market "
        "apartments base plant building"
    ),
    "region": _words("county province state region district island islands gulf northern southern eastern western"),
}
# Words in which news reports the same event. A word may stand in several lines.
LIKE_WORDS = """
kill die murder slay slaying fatal fatality homicide perish toll massacre
injure wound hurt hospitalize
shoot shooting gunfire gun gunshot rampage
attack assault raid strike offensive ambush bombing shelling
explode explosion blast detonate bombing blow
hit strike rock shake jolt rattle
quake earthquake temblor tremor
crash collide collision accident wreck hit strike incident
fall plunge drop decline slide slump tumble
rise climb gain jump surge increase grow
burn fire blaze arson torch
destroy damage flatten collapse topple level ruin
disrupt outage cut failure blackout
arrest detain capture apprehend seize catch nab custody bust
charge accuse indict count
convict guilty verdict
sentence jail imprison
escape flee break breakout
rob steal theft heist burglary raid
protest riot demonstrate demonstration clash unrest rally
buy acquire purchase takeover deal merger buyout
fire sack dismiss oust terminate layoff axe
resign quit leave step retire depart
hire appoint name nominate nominee pick choose select tap choice offer
replace succeed
win beat defeat victory triumph
launch unveil introduce release debut
update upgrade refresh revamp
agree deal contract sign
announce reveal confirm
foil thwart repel prevent stop
investigate probe inquiry
enter check admit
""".strip().splitlines()
