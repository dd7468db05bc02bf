"""The words, in English and Chinese, that tell what a formula is for."""

import re
from functools import lru_cache
from typing import Literal

from percproof.meaning.sentences import Mention, Sentence
from percproof.regexes import lazily

# let: a definition or a standing assumption.  where: the same, for the formula before.  case: for this sentence only.
# goal: an equation to solve or a requirement.  claim: a conclusion.
Cue = Literal["let", "where", "case", "goal", "claim", ""]


def whole(words: str) -> str:
    """A pattern for any of the words, which Chinese may touch. A set that ignores case compiles far faster in ASCII."""
    return rf"(?<!(?a:[a-z]))(?:{words})(?!(?a:[a-z]))"


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return lazily(f"{whole(english)}|{chinese}", re.IGNORECASE)


# The last of these in a clause decides. Those with a reach count only within that many words of the formula.
_CUES: list[tuple[Cue, re.Pattern[str], int | None]] = [
    (
        "let",
        _words(
            r"let(?!'s| us)|letting|defin\w+|denot\w+|suppos\w+|assum\w+|consider\w*|fix|choos\w+|pick|put|introduc\w+",
            "假设|假定|设|令|定义|记作|记为|约定|考虑|给定|已知|(?<![若选法])取(?![出得值到])",
        ),
        None,
    ),
    ("let", _words(r"take|taking|set|(?<!ed )(?<!es )(?<!ten )with|given(?! by)|say", "(?!)"), 5),
    ("where", _words(r"(?<!is )(?<!are )where|here", "其中|(?<!公)式中|这里"), None),
    (
        "case",
        _words(
            r"if|when|whenever|either|unless|provided|as long as|in case|otherwise",
            "否则|若|如果|假如|当(?![然前作做])|只要",
        ),
        None,
    ),
    ("case", _words(r"for|at|since|because|e\.g\.|such as", "对于|(?<![绝相针])对(?![应数称角])|既然|由于|因为"), 4),
    (
        "goal",
        _words(
            r"(?:condition|constraint) is|solve|solving(?= *$)|solutions? (?:of|to)|roots? of|equations?|system|"
            r"constraints?|conditions?|(?:goal|task)(?! is)|"
            r"(?:goal|task|requirement) is|requir\w+|must|want|wish|seek|s\.t\.|such that|so that|subject to|"
            r"for which|setting|equat(?:e|ing)|"
            r"whether|until|satisf(?:y|ying)|(?:that|which) satisfies|(?:is|are) where|zero",
            "目标|要求|条件|方程|约束|求解|满足|是否|达成",
        ),
        None,
    ),
    (
        "claim",
        _words(
            r"then|hence|thus|therefore|so(?! that)|have|gets?|obtains?|find|conclude|gives?(?! by)|yields?|follows?|"
            r"(?<!that )(?<!which )satisfies|implies|shows?|leaves|becomes?|recall|know|indeed|identity",
            "时|(?<!否)则|所以|因此|因而|于是|那么|从而|可得|得到|得|可知|有|即|故|此时",
        ),
        None,
    ),
    ("", _words(r"is|are|has|equals|can be|using", "(?!)"), 3),
]
_CLAUSE_BREAK = lazily(r"[,;，；]")
_ONLY_GLUE = lazily(r"(?:[\s,，、;；()（）]|and|or|和|与|且|及)*", re.IGNORECASE)

MISTAKE = _words(
    r"(?<!each )(?<!every )(?<!of )(?<!on a )(?<!no )mistake(?:s|n|nly)?|(?:common|frequent|typical|classic) errors?|"
    r"(?:wrong|incorrect)(?:ly)?(?! (?:side|class\w*|label\w*|predict\w*))|false(?! (?:posi|nega|alarm|disc))|"
    r"erroneous\w*|fallac\w+|misconception|pitfall|tempt\w+|invalid|"
    r"(?:not|n't) (?:\w+ ){0,2}(?:true|hold|correct|valid|the case|follow|imply|write|conclude)|never write|"
    r"absurd|nonsense|counterexample",
    "错误(?![率分])|不成立|并非|不正确|误以为|误认为|不一定|不能写",
)
SUPPOSING = lazily(r"\W*(?:let(?! us|'s)|suppose|assume|fix|假设|假定|设)", re.IGNORECASE)
CONDITIONAL = lazily(r"\W*(?:for|if|when|since|对|若|当|如果)", re.IGNORECASE)
BOUNDING = _words(r"bounds?|bounded|inequality|estimate", "不等式|上界|下界")
SOLVED = _words(r"solv\w+|solutions?|roots?|equation|only (?:if|when|for)", "解|根|方程")
CONSEQUENCE = lazily(r", so that\s*$")
SOLVING = _words(r"solv(?:e|ing)|solutions?|roots?", "解得|的解|的根")
DISOWNED = lazily(r"\W*(?:but |however,? )?(?:this|that|it|which|这|但|此)", re.IGNORECASE)
UNIVERSAL = _words(r"(?:for|of) (?:all|any|every|each)|every|always|identity|identically", "任意|任何|所有|恒")
FOR_ALL = _words(r"for (?:all|any|every) real|for (?:all|any|every) ⟦", "任意实数|所有实数")
REWRITING = _words(r"expand\w*|multiply\w* out|factor\w+|simplif\w+|rearrang\w+|rewrit\w+", "展开|化简|因式分解|整理")
DERIVING = _words(
    r"solving|solved|rearrang\w+|multiply\w*|divid\w+|both sides|isolat\w+|equivalent\w*", "解得|移项|两边|整理|等价"
)
RESTATING = _words(
    r"equivalent\w*|(?:re)?written|rewrit\w+|same|covers?|combin\w+|in terms of|simplif\w+|splits?|decompos\w+",
    "写作|写成|等价|合并|化简",
)
AFRESH = _words(r"now|new|another|other|instead|improv\w+|modif\w+|example|next", "改进|改写|改为|另|例")
GENERALISING = _words(
    r"generali[sz]\w+|extend\w*|in general|general case|more generally|induct\w+ step|case [2-9]",
    "推广|拓展|一般[地的情]",
)
LOOKING_BACK = lazily(
    r"\W*(?:where|here|with|note that|notice|we define|define|其中|式中|这里|注意到|(?:那么)?定义)", re.I
)
OPTIMISING = lazily(r"\b(min|max)(?:imi[sz](?:e|ing))?\W*$|最(小|大)化\W*$", re.IGNORECASE)
DENSITY = _words(r"density|pdf|p\.d\.f", "密度")
MASS = _words(r"mass function|pmf", "分布律|质量函数")
PARTIAL = _words(
    r"un-?normali[sz]ed|proportional|joint|conditional|log|likelihood|kernel|mass density|"
    r"cdf|distribution function|integrating|tail|survival",
    "正比|联合|条件|分布函数",
)
WHOLE_LINE = _words(r"real line|normal|gaussian", "正态|高斯")
DEPENDENT = _words(
    r"correlat\w+|dependent(?! variable)|(?:not|pairwise|conditionally) independent|without replacement",
    "(?<!不)相关|不独立",
)
ESTIMATING = _words(
    r"simpson\w*|trapezoid\w*|midpoint|rule|method|estimat\w+|stirling|tangent|lineari[sz]\w+|partial sums?|terms|"
    r"differences?|tables?|central limit",
    "估计|查表|梯形|中心极限",
)
# After one of these, the values given before may no longer apply.
CHANGING = _words(
    r"(?:the|a) (?:second|third|next)(?![- ](?:deriv|order|moment|term|row|col|equa|line|step))|another|instead|"
    r"the alternative|posterior|after (?:one|an?|the|this|each) (?:\w+ )?(?:step|update|iteration|swap)|"
    r"(?:rais|halv|doubl|chang|swapp|normali[sz]|replac|repeat)ing|swap|replace|now (?:let|take|suppose|change)",
    "第[二三]|另一|[加少低大小]到|改为|之后|后验",
)
NEW_EXAMPLE = lazily(r"\W*(?:example|exercise|problem|例题?|习题)\s*\d", re.IGNORECASE)
CHANCE = _words(r"probabilit\w+|bernoulli|binomial|variance", "概率|分布|方差")
DATA = _words(r"samples?|data|observ\w+", "样本|数据|观测")
WITHIN = lazily(r"(?:\b(?:on|in|over|interval)|在|区间)\s*$", re.IGNORECASE)
AT_A_POINT = lazily(r"(?:\bat(?: the point)?|在点?)\s*$", re.IGNORECASE)
# The sentence is about a whole kind of thing, and not about the example at hand.
GENERIC = lazily(
    r"(?:\b(?:for|since) (?:an?|any|every|all)|^\W*(?:an?|any|every)) +(?:[\w-]+ +){0,3}(?:matri|function)"
    r"|任[意何].{0,8}(?:矩阵|函数)",
    re.IGNORECASE,
)
NAMED_INEQUALITY = _words(r"triangle inequality|schwart?z|inequality (?:says|states)", "三角不等式|柯西")
OTHERWISE = _words("otherwise|else", "否则")
# Conditions that we do not model, wherever in the sentence they stand. The first can spoil even a sum of bare numbers.
INEXACT = _words(
    r"approx\w*|roughly|nearly|near|close to|neglect\w*|ignor\w+|up to|drop(?:ped|ping)?|omit\w*|discard\w*|"
    r"modulo|mod|binary|boolean|logical|hexadecimal|base|characteristic(?! (?:poly|equa|func))|finite field|convention|"
    r"floating[- ]point|round(?:ed|ing)|overflow|(?:double|single|machine|finite)[- ]precision|degrees|"
    r"(?:digit|integer) arithmetic|remainder(?= *⟦)|(?:integer|floor) division|element-?wise|entry-?wise|convolution|"
    r"shapes?(?! (?:param|and|⟦))|dimension check|impossible|contradict\w*|not a (?:solution|root)|extraneous",
    "近似|约等|忽略(?!的)|二进制|取模|规定|余数|整除|矛盾|形状",
)
HEDGE = _words(
    r"(?:small|large|tiny)(?= *⟦| (?:enough|angle|value|change|step|perturb))|(?:is|are|be|very) (?:small|large|tiny)|"
    r"sufficiently|first[- ]order|leading order|asymptotic\w*|in the limit|converge\w*|"
    r"convex\w*|concav\w+|monoton\w+|increasing|decreasing|periodic|period(?= *⟦)|"
    r"odd|(?:for|is|are|an) even|even(?= *[⟦})])|(?:for|on)(?: the)? (?:posi|nega)tive (?:inputs?|side|values?|axis)|"
    r"on the unit (?:circle|sphere)|right[- ](?:angled )?triangle|bits?(?= *⟦)|spins?|for some|there (?:is|exists?)|"
    r"(?:anti-?)?commut\w+|orthonormal|perpendicular|parallel|eigen\w+|idempotent|projectors?|hat matrix|"
    r"normali[sz]ed|cent(?:e)?red|uncorrelated|zero[- ]mean|mean (?:of )?zero|sums? to zero|white noise|"
    r"disjoint|mutually exclusive|cross[- ]terms? vanish\w*|constant of|constant factors?|absorb(?:ed|ing)|"
    r"at (?:the|an?) (?:optimum|minimum|maximum)|stationary|equilibrium|by assumption",
    "很小|很大|充分|足够|凸|凹|单调|奇数|偶数|半轴|只取|可交换|特征值|特征向量|垂直|归一|均值为零|零均值|中心化|"
    "互斥|不相容|常数因子",
)


def cue_of(mention: Mention, previous: Cue, *, is_simple: bool) -> Cue:
    """`previous` is the cue of the clause before it in the sentence, which carries on through a list of conditions."""
    if mention.clause.lead in (r"\forall", r"\exists"):
        return "case"
    *earlier, clause = _CLAUSE_BREAK.split(mention.before)
    is_set_apart = mention.formula.display and mention.opens_formula
    found = _last_cue(clause, reach=0 if is_set_apart else 1)
    if found is not None:
        return found
    if not mention.formula.display and re.match(r"\s*时", mention.after):
        return "case"
    if is_set_apart:
        return (
            previous
            if not earlier and (previous == "goal" or (_ONLY_GLUE.fullmatch(clause) and clause.strip()))
            else ""
        )
    if (
        is_simple
        or not earlier
        or (previous == "goal" and (not mention.opens_formula or _ONLY_GLUE.fullmatch(mention.before)))
    ):
        before_break = [cue for part in earlier if (cue := _last_cue(part, reach=0)) is not None]
        return before_break[-1] if before_break else previous
    return ""


@lru_cache(maxsize=1024)
def _last_cue(clause: str, *, reach: int) -> Cue | None:
    """With a `reach` of 0, the cues that have one count only as the last word."""
    best: tuple[int, Cue] | None = None
    for cue, pattern, words in _CUES:
        for match in pattern.finditer(clause):
            rest = clause[match.end() :]
            near = words is None or len(re.findall(r"[a-zA-Z]+|\w\w?", rest)) <= words * reach
            # "Let A be ..." and "if x is ..." go on past their verb.
            if (
                near
                and (best is None or match.end() > best[0])
                and (cue or best is None or best[1] in ("claim", "goal"))
            ):
                best = match.end(), cue
    return best[1] if best else None


def is_mistake(sentence: Sentence, following: Sentence | None) -> bool:
    """Whether the sentence shows its formulas as wrong, or asks whether they are right."""
    if MISTAKE.search(sentence.text) or re.search(r"(?<![?？])[?？]\s*$", sentence.text):
        return True
    if following is None or following.mentions:
        return False
    return bool(DISOWNED.match(following.text) and MISTAKE.search(following.text))
