"""The field's key terms, in English and Chinese, by which the subject's parts find their place in a text."""


def either(*patterns: str) -> str:
    return "|".join(patterns)


def letter(name: str) -> str:
    """A symbol or an abbreviation, in its own case and not inside a word or a command."""
    return rf"(?-i:(?<![a-zA-Z\\])(?:{name})(?![a-zA-Z]))"


AT_MOST = r"\s*(?:\\leq?(?:slant)?(?![a-z])|≤|<=)\s*"
TENDS = r"\s*(?:\\to|\\rightarrow|→)\s*"
INFINITY = r"\\infty|∞|infinit|无穷"
PLUS_MINUS_ONE = r"(?:\\pm|±)\s*1"

AND_GATE = either(letter("AND"), "且.{0,3}问题", "与(?:门|运算)")
XOR_GATE = either(letter("XOR"), "exclusive.or", "异或")
SEPARABLE = r"separab|可分"
INSEPARABLE = r"(?:not|non|n't).{0,12}separab|inseparab|不可分|非线性可分|不是线性可分"
PLANE = r"plane|平面"
ORIGIN = r"origin(?!al)|原点"
THRESHOLD = r"thresho|bias|阈值|偏置"
GENERAL_POSITION = r"general position|一般位置"
INDEPENDENT = r"independen|线性(?:无关|独立)"
DEPENDENT = r"(?<!in)dependen|线性相关"
ORTHOGONAL = r"orthogonal|perpendicular|right angles|正交|垂直"
PROJECTION = r"project|投影"
RANDOM = r"random|随机"
PROBABILITY = r"probabilit|chance|概率"

CONVERGENCE_PROOF = r"proof of convergence|convergence (?:proof|theorem)|收敛(?:性?证明|定理)"
UPDATE = r"updat|更新"
SOLUTION = r"solution|solv|解"
D_MAX = r"D_\{?\W*(?:text|mathrm|rm)?\W*max"
N_KAPPA = r"N\s*\\kappa"
KAPPA_ZERO = r"\\kappa\s*=\s*0"

GRADIENT = r"gradient|slope|梯度|斜率"
DESCENT = r"descent|梯度下降"
CURVATURE = r"a_\{?\\lambda"
BOWL_RATES = (r"x\^\{?2\}?\s*\+\s*20\s*y", r"\\eta|learning rate|学习率")
TANH = r"tanh|双曲正切"
ENTROPY = r"entropy|kullback|D_\{?\W*(?:text|mathrm)?\W*KL|熵"
SATURATED = either(rf"O[^$]{{0,20}}{TENDS}(?:\\pm\s*)?1", "saturat", "饱和")
XOR_RAY = (TANH, INFINITY, either(r"w_\{?[012]", XOR_GATE))
STOCHASTIC_UNITS = r"stochastic units?|随机(?:单元|神经元)"
AVERAGE_IMPROVES = (UPDATE, r"averag|mean|平均", r"improv|lower|reduc|better|改善|降低|减小")

COUNT = r"C\(p,\s*N\)"
FRACTION = rf"{COUNT}\W{{1,4}}2\^"
