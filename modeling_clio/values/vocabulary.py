"""The closed classes of English words on which the rules for names and merging rest."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


PRONOUNS = _words(
    "i me we us you he him she her it they them his hers its their our my your who whom whose which that this these "
    "those himself herself itself themselves one someone somebody something anyone everyone others what there"
)
FUNCTION_WORDS = PRONOUNS | _words(
    "about above across after against along among around as at before behind below between by despite during for from "
    "in including inside into like near of off on onto outside over since through to toward towards under until with "
    "within without a an the another some any each every no am is are was were be been being has have had do does did "
    "will would can could may might should and or but nor so yet if when while where why how because although though "
    "however meanwhile then now also not all both many most several other such more than later earlier last next today "
    "yesterday tomorrow here once according following two three four five six seven eight nine ten instead still just "
    "only even s said says mr mrs ms dr mr. mrs. ms. dr."
)
CALENDAR = _words(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december jan feb aug sept sep oct nov dec"
)
# Nouns for people, in the singular. They often open a sentence, where a capital says nothing.
ACTORS = _words(
    "police authorities people men women children gunmen staff crew management government family worker employee "
    "officer official soldier troop rebel militant protester firefighter resident passenger student teacher customer "
    "driver victim suspect man woman child union"
)
LEGAL_FORMS = _words("inc corp corporation co company ltd limited llc plc ag sa nv gmbh")
PLACE_ROLES = _words(
    "place location where city town village country county state province district region site venue area address"
)
PLACE_SCALES = {
    "street": _words("street st avenue ave road rd drive boulevard blvd lane way highway square terrace circle"),
    "venue": _words(
        "park court hospital center centre school university college church mosque airport station hotel mall market "
        "apartments base plant building"
    ),
    "region": _words("county province state region district island islands gulf northern southern eastern western"),
}
