"""64 indicator phrases. The paper quotes six of its own, which are here, and does not list the rest."""

INDICATORS = (
    # Opinion
    *"i think, i believe, in my opinion, from my perspective, personally, agree, disagree, should".split(", "),
    # Listing reasons
    *"first, firstly, second, secondly, third, finally, lastly, to begin with".split(", "),
    *"another, reason, reasons".split(", "),
    # Adding
    *"also, in addition, additionally, furthermore, moreover, besides, not only".split(", "),
    # Cause and result
    *"because, since, so, therefore, thus, consequently, as a result, if, then, otherwise".split(", "),
    # Explaining
    *"in other words, this shows, this means, in fact".split(", "),
    # Evidence
    *"for example, for instance, such as, according to, when, imagine".split(", "),
    # Conceding
    *"although, though, however, but, while, yet, admittedly, nevertheless".split(", "),
    *"on the other hand, on the contrary, some people, argue".split(", "),
    # Closing
    *"in conclusion, to conclude, to sum up, all in all, in a word, overall".split(", "),
)
