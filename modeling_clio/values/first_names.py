"""Common first names that mostly go with one pronoun. Other names fit either, unless the text shows which."""

_HE = """
aaron abdul adam adrian ahmad ahmed alan albert alexander alfred ali andre andrew andy anthony antonio arthur barry ben
benjamin bernard bill billy bob bobby brad brandon brian bruce bryan carl carlos chad charles charlie christopher colin
craig dan daniel danny darren dave david dean dennis derek dmitry don donald doug douglas ed eddie edward eric ernest
eugene francisco frank fred frederick gary george gerald gordon graham greg gregory hans harold harry hassan henry
howard hugh hugo ian ibrahim isaac ivan jack jacob jake james jason jeff jeffrey jeremy jerry jim jimmy joe joel john
johnny jon jonathan jorge jose joseph josh joshua juan justin karl keith ken kenneth kevin kyle larry lawrence leo
leonard lewis liam louis luis luke manuel marc marco marcus mario mark martin matt matthew michael miguel mike mohamed
mohammed muhammad nathan neil nicholas nick nigel noah norman oliver omar oscar patrick paul pedro pete peter phil
philip pierre piotr ralph randy ray raymond richard rick rob robert roberto roger ron ronald roy russell ryan samuel
scott sean sergei simon stanley stephen steve steven stuart ted thomas tim timothy todd tom tomas tommy tony travis
trevor tyler victor vincent vladimir walter wayne william
"""
_SHE = """
abigail ada aisha alice alicia alison amanda amber amy ana angela ann anna anne annie barbara beth betty brenda brittany
carmen carol caroline catherine charlotte cheryl chloe christina christine cindy claire clara cynthia danielle deborah
debra denise diana diane donna dorothy elena eleanor elizabeth ellen emily emma erica erin eva eve fatima fiona frances
gloria grace hannah heather helen hillary holly irene isabel isabella jacqueline jane janet jasmine jennifer jenny
jessica jill joan joanna joanne josephine joyce judith judy julia julie karen kate katherine kathleen kathryn kathy
katie kimberly laura lauren lily linda lindsay lisa liz louise lucy maggie margaret maria marie marilyn martha mary
megan melanie melissa michelle molly monica nancy naomi natalie natasha nicole nina olga olivia pamela patricia paula
priya rachel rebecca rita rosa rose ruth sally samantha sandra sara sarah sharon sheila shirley sofia sophia sophie
stephanie susan suzanne sylvia teresa theresa tiffany tina vanessa veronica victoria wendy zoe
"""

GENDER_OF_FIRST_NAME = dict.fromkeys(_HE.split(), "male") | dict.fromkeys(_SHE.split(), "female")
