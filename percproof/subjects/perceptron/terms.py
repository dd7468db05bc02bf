"""The field's key terms, in English and Chinese, by which the subject's parts find their place in a text."""


def either(*patterns: str) -> str:
    return "|".join(patterns)


def letter(name: str) -> str:
    """A symbol or an abbreviation, in its own case and not inside a word or a command."""
    return rf"(?-i:(?<![a-zA-Z\\])(?:{name})(?![a-zA-Z]))"


PATTERN_INDEX = r"\^\s*\{?\s*\\mu"  # the mark of the physicists' notation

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

GRADIENT = r"gradient|slope|梯度|斜率"
DESCENT = r"descent|梯度下降"
TANH = r"tanh|双曲正切"
STOCHASTIC_UNITS = r"stochastic units?|随机(?:单元|神经元)"
AVERAGE_IMPROVES = (UPDATE, r"averag|mean|平均", r"improv|lower|reduc|better|改善|降低|减小")

COST = r"cost|error function|代价|损失|成本"
CONVERGES = r"converg|收敛"
RATE_LIMIT = (CONVERGES, DESCENT)
DIAGONAL = r"diagonal form|diagonali[sz]|对角"
ENTROPY = r"entropy|kullback|熵"
XOR_COST = (XOR_GATE, either(COST, TANH))

CAPACITY = r"capacity|容量"
DICHOTOMY = r"dichotom|二分"
COUNTING = r"cover's|recurs|递推|递归"
NEW_POINT = r"(?:new|further|extra|one more) point|新的?点|[增添]加.{0,6}点"
HALF = (r"symmetr|对称", r"binomial|二项")
MOIVRE = r"moivre|棣莫弗"
