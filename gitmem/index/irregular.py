"""English forms that no stemmer joins. A question asks `did we choose`; a memory says `chose`."""

_FAMILIES = """become,became begin,began,begun break,broke,broken bring,brought build,built
    buy,bought catch,caught child,children choose,chose,chosen come,came draw,drew,drawn
    drink,drank drive,drove,driven eat,ate,eaten fall,fell,fallen feed,fed feel,felt fight,fought
    find,found fly,flew,flown forget,forgot,forgotten freeze,froze,frozen get,got,gotten
    give,gave,given go,goes,went,gone grow,grew,grown hang,hung hear,heard hide,hid,hidden
    hold,held index,indices keep,kept know,knew,known lead,led learn,learnt lose,lost make,made
    man,men mean,meant meet,met pay,paid person,people ride,rode,ridden rise,rose,risen run,ran
    say,said see,saw,seen sell,sold send,sent shoot,shot show,shown sing,sang,sung sit,sat
    sleep,slept speak,spoke,spoken spend,spent stand,stood steal,stole,stolen stick,stuck
    swim,swam take,took,taken teach,taught tell,told think,thought throw,threw,thrown
    understand,understood wake,woke wear,wore,worn win,won woman,women write,wrote,written
    rewrite,rewrote,rewritten overwrite,overwrote,overwritten"""


def other_forms(word: str) -> list[str]:
    for family in _FAMILIES.split() if word in _FAMILIES else ():
        if word in (forms := family.split(",")):
            return [form for form in forms if form != word]
    return []
