"""Steps of a backward pass, each with a false twin."""

from twinned import twin_tests

CLAIMS = {
    "an error, by entries": (
        r"A layer computes $z^{(l+1)}_k = \sum_j w^{(l+1)}_{kj} a^{(l)}_j + b^{(l+1)}_k$ and $a^{(l)}_j = "
        r"\sigma(z^{(l)}_j)$. Define the error $\delta^{(l)}_j = \frac{\partial C}{\partial z^{(l)}_j}$. By the "
        r"chain rule, $$\delta^{(l)}_j = \sum_k w^{(l+1)}_{«kj¦jk»} \delta^{(l+1)}_k \sigma'(z^{(l)}_j).$$"
    ),
    "a weight, by entries": (
        r"A layer computes $z^{(l)}_j = \sum_k w^{(l)}_{jk} a^{(l-1)}_k + b^{(l)}_j$ and $a^{(l)}_j = "
        r"\sigma(z^{(l)}_j)$. Define the error $\delta^{(l)}_j = \frac{\partial C}{\partial z^{(l)}_j}$. Then "
        r"$$\frac{\partial C}{\partial w^{(l)}_{jk}} = a^{(«l-1¦l»)}_k \delta^{(l)}_j.$$"
    ),
    "an error, in matrices": (
        r"The forward pass is $$z^{(l)} = W^{(l)} a^{(l-1)} + b^{(l)}, \qquad a^{(l)} = f(z^{(l)}).$$ Let "
        r"$\delta^{(l)} = \partial J / \partial z^{(l)}$. The errors are propagated backwards by $$\delta^{(l)} = "
        r"\left( (W^{(«l+1¦l»)})^\top \delta^{(l+1)} \right) \odot f'(z^{(l)}).$$"
    ),
    "the weights, in matrices": (
        r"The forward pass is $$\mathbf{z}^{(l)} = \mathbf{W}^{(l)} \mathbf{a}^{(l-1)} + \mathbf{b}^{(l)}, \qquad "
        r"\mathbf{a}^{(l)} = \sigma(\mathbf{z}^{(l)}).$$ Let $\boldsymbol\delta^{(l)} = \nabla_{\mathbf{z}^{(l)}} "
        r"L$. Then $$\nabla_{\mathbf{W}^{(l)}} L = \boldsymbol\delta^{(l)} (\mathbf{a}^{(«l-1¦l»)})^\top.$$"
    ),
    "an upstream gradient": (
        r"A linear layer maps $X \in \mathbb{R}^{n \times n}$ to $Y = X W$, with $W \in \mathbb{R}^{n \times n}$. "
        r"Given the upstream gradient, $$\frac{\partial L}{\partial W} = X«^\top¦» \frac{\partial L}{\partial Y}.$$"
    ),
    "a step in time": (
        r"In a scalar recurrent network $h_t = \tanh(w h_{t-1} + x_t)$, each step multiplies the gradient by "
        r"$$\frac{\partial h_t}{\partial h_{t-1}} = w (1 «-¦+» h_t^2).$$"
    ),
    "a layer as a bare superscript": (
        r"Layer $l$ computes $z^{l+1}_k = \sum_j w^{l+1}_{kj} \sigma(z^l_j) + b^{l+1}_k$. Then $$\frac{\partial "
        r"z^{l+1}_k}{\partial z^l_j} = w^{l+1}_{«kj¦jk»} \sigma'(z^l_j).$$"
    ),
    "weights held fixed": (
        r"Let $r_i = e^{-(x_i - m)^2}$ and $Q = \sum_{i=1}^n r_i (x_i - m)^2$. With the weights $r_i$ held fixed, "
        r"$$\frac{\partial Q}{\partial m} = «-¦» 2 \sum_{i=1}^n r_i (x_i - m).$$"
    ),
    "the right class": (
        r"The softmax gives $$p_k = \frac{e^{z_k}}{\sum_{j=1}^K e^{z_j}}.$$ For the right class, $$-\log p_y = -z_y "
        r"«+¦-» \log \sum_{j=1}^K e^{z_j}.$$"
    ),
    "layers in square brackets": (
        r"Each layer computes $$\mathbf{z}^{[l]} = W^{[l]} \mathbf{a}^{[l-1]} + \mathbf{b}^{[l]}, \qquad "
        r"\mathbf{a}^{[l]} = g(\mathbf{z}^{[l]}).$$ Define $\boldsymbol\delta^{[l]} = \partial J / \partial "
        r"\mathbf{z}^{[l]}$. Then $$\boldsymbol\delta^{[l-1]} = (W^{[l]\top} \boldsymbol\delta^{[l]}) \odot "
        r"g'(\mathbf{z}^{[«l-1¦l»]}).$$"
    ),
}
OPEN = [
    (
        r"A block computes $$z^{(l+1)} = W^{(l+1)} a^{(l)}, \qquad a^{(l)} = \sigma(z^{(l)}).$$ With weight decay, "
        r"$$\frac{\partial C}{\partial W^{(l+1)}} = \frac{\partial C}{\partial z^{(l+1)}} (a^{(l)})^\top + \lambda "
        r"W^{(l+1)}.$$"
    ),
    (
        r"Let $r_i = e^{-(x_i - m)^2}$ and $Q = \sum_{i=1}^n r_i (x_i - m)^2$. In the second stage, $$\frac{\partial"
        r" Q}{\partial m} = -2 \sum_{i=1}^n r_i (x_i - m).$$"
    ),
    (r"Let $y = x^2$. Now consider the equation $$\frac{dy}{dx} = x y.$$"),
    (r"Let $f(x) = x e^{-2x}$. The tangent is flat where $$f'(x) = 0.$$"),
]


checked, TestClaims = twin_tests(CLAIMS, OPEN)
