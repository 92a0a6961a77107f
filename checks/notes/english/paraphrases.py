"""Turns of phrase, each with plainer words for the same thing, so that the grammar needs only the plain ones.

A pattern is a regular expression over words, in which N is a formula that only names things, E one with no relation,
D a declaration such as `x ∈ C`, and R any other relation. In the plain words, a digit stands for what that group
matched, a leading hyphen ties a word to the one before, and dollar signs hold a formula to be supplied.
"""

from __future__ import annotations

import re

from .lexicon import stems
from .maths import Maths

_TABLE = r"""
# Shapes
(has|have) (E) rows and (E) columns => is 2 -by 3
(matrix(?: N)?) (?:with|having) (E) rows and (E) columns => 1 2 -by 3
(matrix(?: N)?|matrices) of (?:the same )?order (N) => 1 2 -by 2
(vectors? N) with (N) (?:coordinates|entries|components) => 1 2 -dimensional
(unit (?:ball|sphere)) of (E) => 1 in 2
# Values
(has|have|with) (?:all )?(?:its |of its )?coordinates => 1 entries
(on|over) the positive (?:reals?|real numbers?|half line|real line) => 1 $(0,\infty)$
(on|over) the non negative (?:reals?|real numbers?|half line|real line) => 1 $[0,\infty)$
(zero mean|mean zero|centered) noise => 1 random
(?:independently|iid) from (?:a|one|some|the same|a common) distribution (with) => iid 1
(random (?:variable|vector)s?(?: \w+)*) , (?:possibly (?:dependent|correlated)|not necessarily independent) => 1
(?:(?:is|lies) )?in the range (D) => satisfying 1
(?:each|both|all) (?:of|with|having) ((?:euclidean )?(?:norm|length) (?:at most|at least|bounded by)) => with 1
(between) zero and one => 1 $0$ and $1$
(constant|parameter|modulus) one => 1 $1$
(?:only )?takes (?:only )?values (between) => is 1
(?:only )?takes (?:only )?(non negative|positive|negative) values => is 1
(has|have|with) no negative (eigenvalues|entries) => 1 non negative 2
(?:(?:has|have) been|is|are) (?:normalized|scaled|rescaled) to(?: have)? (?:unit \w+|(?:length|norm) one) => is unit
(?:is|are) no longer than (E) => have norm at most 1
(?:has|have) total (?:mass|weight) (one|E) => sum to 1
cannot be negative(?= [,.]) => is non negative
up to an? (?:small )?(?:error|additive|factor) => approximately
(?:has|have) an inverse => is invertible
(bounded by E) in (?:norm|absolute value|magnitude) => 1
with (E) bounded gradients => whose gradient is bounded by 1
(has|have) (E) bounded gradients => 1 a gradient bounded by 2
(is|be|,) either (E) or (E)(?= [,.]| and) => 1 belonging to $\{#2, #3\}$
the distance (?:between|from) (N) (?:and|to) (N) => $\|#1 - #2\|$
(N) and (N) are (?:at distance at most|within distance) (E) => $\|#1 - #2\|$ is at most 3
(?:in|for) dimension (D) => for 1
(N) (?:within distance|at distance at most) (E) (?:of|from) (N) => 1 such that $\|#1 - #3\|$ is at most 2
(?:tuning|setting|choosing|fixing) (the(?: [a-z]+){1,2}) (?:to be|equal to|to|as|at) (R) => choosing 1 2
each (?:with|having) (mean|variance|expectation) => with 1
(norm|length|variance|mean) exactly (E) => 1 2
(noise(?: vector)? D) => random 1
(since|because) (N) is idempotent => 1 $#2^2 = #2$
(since|because|let|suppose|suppose that) (N) ((?:is|be) an? (?:orthogonal )?projection matrix) => 1 2 3 and $#2^2 = #2$
(all|every|each|any|for) (N) (?:outside(?: of)?|not in) (E) => 1 $#2 \notin #3$
takes? (?:only )?finitely many values => is discrete
(eigenvalues|entries|spectrum)( all)? in (E) => 1 lying in 3
of (mean zero|zero mean) => with 1
of (?:equal|the same) (norm|variance|mean) => with the same 1
# What looks like a condition or a declaration, and is neither
(independent|iid|uncorrelated)((?: \w+){0,2}) (?:, )?given (N|the) => 1 2 conditionally on 3
given (N) , ((?:\w+ ){1,6}(?:independent|iid|uncorrelated)) => conditionally on 1 , 2
(?:in particular|for example|for instance|eg|say|also|even) (?:when|whenever|if|for|at) (D|R)(?= [.)]|$) => especially 1
(condition|assumption|hypothesis|bound|inequality) (R|D) (?:forces|entails|necessitates) (R|D) => if 2 then 3
differ(?:ing)? by (at most|less than|no more than) (E) => deviate by 1 2
(?:the|what)(?: \w+){0,2} to (?:check|prove|show|verify|establish) (?:is|reads|becomes) => we must show
replace (N) (by|with) (its|their) => wlog replace 1 2 3
# Optima
(an?|any|every) point( N| D)? (?:where|at which) (?:the|its) gradient (?:vanishes|is zero) => 1 stationary point 2
(is|be) (?:smallest|least|minimal) (at|when) (R) => 1 minimized at 3
(is|be) (?:largest|greatest|maximal) (at|when) (R) => 1 maximized at 3
(be|is|denotes?) (?:an?|any)(?: [a-z]+){0,2} solution , (?:ie|that is|namely)(?: ,)? (an? minimizer) => 1 2
(after (?:N|D) (?:steps?|iterations?)) of ((?:projected )?gradient) => 1 , running 2
the (?:[a-z]+ ){1,3}(iterates R (?:satisfy|obey)) => the 1
((?:an?|its) (?:global |unique )*minimizer) at (N|D) => 1 2
(?:(?:the|a) point (?:where|at which)|(?<=be )where) it is (?:smallest|least|minimal|minimized) => a minimizer
(?:the|a) point (?:where|at which) (N) is (?:smallest|least|minimal) => a minimizer of 1
(?:we (?:want|wish|aim|seek|would like|have|need)|(?:our|the) (?:goal|aim|task) is) to minimize (an?|R) => we consider 1
(makes?) (E) as small as possible => minimizes 2
(?:its|the) minimum( of E)? (is|be) (?:attained|achieved) at (N|D) => 3 2 a minimizer 1
(the (minimizer|maximizer) of E (?:, )?and )(?:by )?(N )(?:is |be )?that of => 1 3 the 2 of
(?:(?:be|is) (?:a|any)|be the(?: unique)?) solution (?:of|to)(?: the)?(?: [a-z]+){0,3} (R) => satisfies 1
(?:be|denote) (?:a|an|any|the)(?: unique| optimal)? solution (?:of|to)(?: the)?(?: [a-z]+){0,3} (E) => solves 1
(?:that|which) is (closest|nearest) => 1
# Who or what is meant
there is no (N|D) (?:[:,.]|such that|with)(?= R| D) => it is false that there is 1 such that
(there is (?:a unique )?(?:N|D)) [:,.](?= R| D) => 1 such that
(?:any|every|each) (?:solution|root)(?: N)? (?:of|to) (R) (?:satisfies|obeys|has) (R|D) => if 1 then 2
for both (R|D) and (R|D) => alternatively for 1 and 2
whether or not (?:R|D) , => clearly
[(] (?:resp|respectively)(?: [\w,.]+)+ [)] => alternatively
(?:, )?(?:used|viewed|regarded|seen) as an (?:estimator|estimate) of (N|D) => , and 1
(smooth|convex) with (R|D) and ((?:minimum|optimal) value (?:N|E)) => 1 with 3 , where 2
(R) (?:, )?as (?:before|above)(?= [,.]) => 1
the E (norm|loss|penalty|regularizer|distance) (R) => the 1 2
\. (then so (?:is|are)) => , 1
(let|and) (N) (?:stand for|denote|abbreviate|be short for|be shorthand for) (E)(?= [,.;]| and) => 1 $#2 = #3$
(write|writing) (N) for (E)(?= [,.;]| and) => 1 $#2 = #3$
(denote by .*?(?: ,)? and) by (N|D|R) => 1 denote by 2
^the (?:[a-z]+ |at N ){1,8}, (?:namely )?(E) , (is) => 1 2
whose ((?:[a-z]+ ){1,2})(?:we (?:denote|call)|is denoted)(?: by)? (N) => with 1 2
(?:somebody|someone|(?:an|the) (?:[a-z]+ )?oracle) (?:hands|gives|returns|provides)(?: us)? (an?) => we are given 1
(step(?: R)?) of (?:length|size) (N|D|R) => 1 with step size 2
^both (are|have|lie|satisfy|is) => they 1
^(?:second|third|secondly|thirdly|lastly) , => also
(?:we )?(?:abbreviate|shorten) (E) (?:by|to|as) (N)(?= [,.;]| and) => define $#2 = #1$
^the (?:[a-z]+ ){1,3}(E) (?:is|will be) (?:written|abbreviated)(?: as)? (N)(?= [,.;]) => define $#2 = #1$
^solving , => then
^call (N) (the) => let 1 be 2
(be) the \w+ , (an?) => 1 2
one of (its|their) (minimizers?|subgradients?) => 1 2
(differ(?:ing)? (?:in|at|by)) (?:only|just|exactly|at most) (one|a single) => 1 2
(the (?:[a-z]+ ){1,4}), defined (?:by|as) (R) , => 1 2
(?:viewed|regarded|seen|considered) (as a function of) => 1
each of (E|D) (?:is|be) => 1 are
(every|each|any) (N) in (E)(?= obeys| satisfies| has| is) => 1 2 belonging to 3
(?:no matter what|whatever) (?:the )?((?:\w+ )?(?:N|D)(?: and (?:N|D))?) (?:is|are|may be) => for all 1
as a function of (?:the \w+ )?(N) , ((?:\w+ )*E is (?:\w+ ?)+?)(?= [,.]) => 2 as a function of 1
(function of) the \w+ (N) => 1 2
(be|denotes?|is) the(?: [a-z]+){1,3}(?: N)? , (?:ie|that is|namely)(?: ,)? (the|a) => 1 2
(?:small|large) enough (?:so )?that (R|D) => such that 1
(?:at|for) (?:every|each|any|all) points?(?= [,.]) => everywhere
throughout (E)(?= [,.]) => on 1
the (?:learner|player|adversary|environment) (?:plays|picks|chooses|selects|outputs|reveals|observes|receives) => fix
(,|and) (?:then )?(?:observes|receives) (D|a) => 1 fix 2
# Verbs
(run|perform) (N|D) (?:steps?|iterations?|rounds?) of => fix a horizon 2 and 1
(is|are|be) (?:normalized|scaled|chosen|selected) (?:so|such) that => 1 such that
(?:achieves?|attains?|guarantees?) (after (?:N|D) (?:iterations?|steps?|rounds?)) (R) => gives 1 , 2
, which (?:holds|is valid|is true) (for) => 1
in order (to (?:have|ensure|guarantee)) => 1
(?:is|be) (?:tuned|set|chosen|taken) (?:as|to|to be|equal to) (R) => is 1
follows? the (?:[a-z]+ ){0,3}model (R) => satisfy 1
(?:must|will|shall|(?:is|are) (?:guaranteed|known|assumed|required) to) (?:always )?(satisfy|obey|have|lie) => 1
(N|D) (?:will|shall) (?:always )?be => 1 is
(?:turns? out|happens?|(?:is|are) (?:guaranteed|known|assumed|taken|required)) to be => is
^should ((?:N|D)(?: and (?:N|D))?) be => if 1 are
(?:besides|in addition to|as well as) being ((?:[\w-]+ )+), (N|D) is => 2 is 1 and
, (\w+) or not , => not necessarily 1
# A lead-in that says what cannot happen, or what converges, does not deny or qualify its formula.
(the (?!following|inequality|bound|claim)\w+(?: \w+)?|N) cannot (?:be )?(?!hold|true|right)((?:\w+ )+: R) => 1 never 2
(?:does|do) not (change|affect|alter|grow|move)(?= (?:\w+ )*:) => never 1
converges? (?:(?:linearly|geometrically|quickly|fast) )?(:) => settles 1
"""


def _compiled(line: str) -> tuple[re.Pattern[str], list[str]]:
    pattern, plain = line.split(" => ")
    stemmed = re.sub(r"(?<![\\\w])[a-z]{2,}s\b\??", lambda word: " ".join(stems(word[0].rstrip("?"))), pattern)
    whole = re.sub(r"\bE\b", "[EN]", stemmed).replace("^", "(?:^|(?<=[.¶] ))")
    return re.compile(rf"(?<!\S)(?:{whole})(?!\S)"), re.findall(r"\$[^$]+\$|\S+", plain)


PARAPHRASES = [_compiled(line) for line in _TABLE.strip().splitlines() if not line.startswith("#")]


def kind_of(maths: Maths) -> str:
    """The letter that a pattern has for a formula."""
    if maths.relations:
        return "D" if maths.is_declaration else "R"
    return "N" if maths.is_name else "E"
