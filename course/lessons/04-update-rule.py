# %% [markdown]
# # 4. Can the line find its own way?
#
# So far, you have chosen every line yourself. Now we start from a line that says every house is free ($w = b = 0$), and let the sales correct it. The method is **gradient descent**: feel the slope, take a step downhill, and repeat. Much of machine learning is this one loop.
#
# By the end of this lesson you will be able to:
#
# - turn a gradient into a step, and say what the learning rate does;
# - explain why $w$ and $b$ move at the same moment;
# - write the training loop, and match each line of it to the maths;
# - read a loss curve, and know why a flat one doesn't prove that you have arrived.
#
# **Time:** about 55 minutes.
#
# Run the next three cells. The second gives you `predict`, `mse` and `gradients` from earlier lessons.

# %% locked="setup"
import numpy as np

from fitline import check, diagnose, explore, houses, ready
from fitline.plots import descent as plots

# %% given="predict mse gradients"

# %%
size = houses("sqft_living") / 1000  # thousands of square feet
price = houses("price") / 1000  # thousands of dollars

# %% [markdown]
# ## One parameter, one step
#
# A slope says which way is up. If it is positive, the parameter should go down, and if it is negative, the parameter should go up. *Subtracting* the slope does both.
#
# But a slope describes only the ground nearby, so we subtract just a fraction of it. That fraction is the **learning rate**, written $\alpha$ ("alpha") in maths and `lr` in code. This is the **update rule**:
#
# $$w \leftarrow w - \alpha\,\frac{\partial L}{\partial w}$$
#
# The arrow means "becomes", like Python's `=`. In lesson 3, the three made-up houses gave a slope of $-160$ at $w = 220$. With $\alpha = 0.1$, the weight becomes $220 - 0.1 \times (-160) = «236 := downhill(220, -160, 0.1)»$.
#
# ### Exercise: `downhill`
#
# The rule is the same for any parameter, so write it for any `value`.

# %% exercise="downhill"

# %% [markdown]
# ## A loop that learns one price
#
# Before we train a line, here is the whole method on a simpler model, which ignores the size and quotes the same price $c$ for every house. It is a line with only a bias, so the slope of its loss is the one you found for $b$: twice the mean error.
#
# | | maths | Python |
# |:---|:---|:---|
# | start somewhere | $c \leftarrow 0$ | `c = 0.0` |
# | repeat: | for $t = 1, \dots, T$ | `for _ in range(epochs):` |
# | &emsp; find the errors | $e_i = c - y_i$ | &emsp; `errors = c - price` |
# | &emsp; find the slope | $\partial L / \partial c = \frac{2}{n} \sum e_i$ | &emsp; `slope = 2 * np.mean(errors)` |
# | &emsp; move | $c \leftarrow c - \alpha \, \partial L / \partial c$ | &emsp; `c = downhill(c, slope, lr)` |
# | report where it ended | $c$ | `return c` |
#
# One pass through all the houses is called an **epoch**, and here each epoch ends in one step. There are $T$ of them. (`_` is the usual name for a loop counter that isn't used.) The slope is worked out *inside* the loop, because after every move we stand on different ground.
#
# **Predict.** Which single price will it settle on?


# %%
def learn_one_price(lr, epochs):
    c = 0.0
    for _ in range(epochs):
        errors = c - price
        slope = 2 * np.mean(errors)
        c = downhill(c, slope, lr)
    return c


if ready("downhill"):
    for count in (0, 1, 2, 3, 10, 20):
        print(f"epoch {count:2}:  c = {learn_one_price(0.25, count):5.1f}")
    print(f"the mean price: {np.mean(price):.1f}")
# > epoch  0:  c =   0.0
# > epoch  1:  c = 270.0
# > epoch  2:  c = 405.1
# > epoch  3:  c = 472.6
# > epoch 10:  c = 539.6
# > epoch 20:  c = 540.1
# > the mean price: 540.1

# %% [markdown]
# It finds the mean price, about \$«540 := np.mean(price)» thousand, which was the baseline of lesson 2. Nobody told it to aim there. That is simply where the slope is zero and the steps stop.
#
# **Predict.** At $\alpha = 0.25$, each step closed half of the remaining gap. Sketch six steps on the U-shaped loss curve for a much smaller rate, 0.05, and for a much larger one, 0.9. Will the largest rate get closest?

# %%
if ready("downhill"):
    paths = {}
    for rate in (0.05, 0.25, 0.9):
        paths[rate] = [learn_one_price(rate, count) for count in range(7)]
    plots.hops(lambda c: mse(predict(size, 0, c), price), paths)

# %% [markdown]
# A small rate creeps. A large one **overshoots**: it sets off the right way, but leaps over the bottom and lands on the far side. The rate is yours to choose, and the best one lies in between.

# %% question="why_steps_shrink"

# %% [markdown]
# ## Two parameters, one step
#
# A line has two parameters, and each follows the same rule with its own slope:
#
# $$w \leftarrow w - \alpha\,\frac{\partial L}{\partial w}
# \qquad\qquad
# b \leftarrow b - \alpha\,\frac{\partial L}{\partial b}$$
#
# These are one move, not two. **Both slopes are measured at the old point, before anything changes.** Here is that move for the three made-up houses, with $\alpha = 0.1$:
#
# | | old value | slope there | move | new value |
# |:---|---:|---:|---:|---:|
# | $w$ | 220 | −160 | +16 | «236 := together[0]» |
# | $b$ | 80 | −60 | +6 | 86 |
#
# ### Exercise: `step`
#
# Take one step of gradient descent, and return the new $w$ and $b$. You have `gradients` and `downhill` to build on.

# %% exercise="step"

# %% [markdown]
# ## Why both at once?
#
# It would be easy to write something slightly different: move $w$, then look at the slope again and move $b$.
#
# **Predict.** Your step raised $b$ from 80 to 86. If $w$ moves first and we *then* measure the slope for $b$, will $b$ rise by more, by less, or by the same amount?

# %%
three_sizes = np.array([1.0, 2.0, 3.0])
three_prices = np.array([270.0, 610.0, 770.0])

if ready("step"):
    together = step(three_sizes, three_prices, 220.0, 80.0, 0.1)
    # To take turns, keep one half of that step, and find the other half from the new point.
    w_first = together[0], step(three_sizes, three_prices, together[0], 80.0, 0.1)[1]
    b_first = step(three_sizes, three_prices, 220.0, together[1], 0.1)[0], together[1]

    ends = {"start": (220, 80), "together": together, "w first": w_first, "b first": b_first}
    for name, (weight, bias) in ends.items():
        loss = mse(predict(three_sizes, weight, bias), three_prices)
        print(f"{name:9} w = {weight:.1f}   b = {bias:.1f}   loss = {loss:,.0f}")
# > start     w = 220.0   b = 80.0   loss = 3,300
# > together  w = 236.0   b = 86.0   loss = 1,995
# > w first   w = 236.0   b = 79.6   loss = 1,933
# > b first   w = 233.6   b = 86.0   loss = 1,990

# %% [markdown]
# With $w$ first, $b$ doesn't rise at all. It *falls*, to «79.6 := w_first[1]». Moving $w$ changed every prediction, so it changed every error, and the slope for $b$ changed with them.
#
# Taking turns isn't a disaster: here it even reaches a slightly lower loss. But it is a different method, and there are three reasons to move both at once.
#
# - The gradient is the two slopes *at one point*. Only then is the move straight down the steepest way.
# - If the parameters take turns, the result depends on which goes first, and nothing about the houses tells us that.
# - One pass over the houses gives both slopes. Taking turns means working out the errors again for every parameter, and large models have millions.

# %% question="why_both_at_once"

# %% [markdown]
# ## The training loop
#
# Repeating the step is called **training**. Here is the whole algorithm, in the same shape as the loop that learned one price. This time, you supply the Python.
#
# | | maths | Python |
# |:---|:---|:---|
# | start somewhere | $w \leftarrow 0, \quad b \leftarrow 0$ | yours to write |
# | repeat: | for $t = 1, \dots, T$ | yours to write, with `epochs` for $T$ |
# | &emsp; find the errors | $e_i = w x_i + b - y_i$ | done by `gradients` |
# | &emsp; find the slopes | $\partial L / \partial w = \frac{2}{n} \sum e_i x_i, \quad \partial L / \partial b = \frac{2}{n} \sum e_i$ | done by `gradients`, which your `step` calls |
# | &emsp; move | $w \leftarrow w - \alpha \, \partial L / \partial w, \quad b \leftarrow b - \alpha \, \partial L / \partial b$ | done by your `step` |
# | report where it ended | $(w, b)$ | yours to write |
#
# ### Exercise: `linear_regression`
#
# Fitting a line to data is called **linear regression**. Take exactly `epochs` steps, on the data as it is given. Leave the defaults in the `def` line as they are.
#
# The check runs only a few epochs on most of its inputs, since a faulty loop can still end up in the right place if it runs for long enough.

# %% exercise="linear_regression"

# %%
if ready("linear_regression"):
    for count in (1, 2, 5, 20, 60):
        weight, bias = linear_regression(size, price, 0.1, count)
        root_loss = np.sqrt(mse(predict(size, weight, bias), price))
        print(f"epoch {count:2}:  w = {weight:5.1f}   b = {bias:5.1f}   RMSE = {root_loss:.1f}")
# > epoch  1:  w = 272.0   b = 108.0   RMSE = 293.7
# > epoch  2:  w = 217.9   b =  81.3   RMSE = 267.8
# > epoch  5:  w = 231.8   b =  74.7   RMSE = 265.8
# > epoch 20:  w = 248.7   b =  33.7   RMSE = 263.3
# > epoch 60:  w = 270.4   b = -18.7   RMSE = 261.6

# %% [markdown]
# From nothing, 60 steps have brought the RMSE to \$«262 := np.sqrt(mse(predict(size, *linear_regression(size, price, 0.1, 60)), price))» thousand, about as low as the best of the hundreds of lines in lesson 2's table.
#
# ## Watch it work
#
# The explorer replays that run with your `step`. It shows each line of the maths beside its Python, filled in with the numbers of the moment.
#
# **Predict.** Will the loss fall at a steady pace? On the contour map, will the path head straight for the bottom?
#
# 1. Press **Next line** to go through the first epoch. At the "move" line, work out the new $w$ yourself, and compare.
# 2. Press **Next epoch** a few times, and then **Play**.
# 3. Drag the **epoch** slider back and forth, and watch only $b$. Which way does it go at first? And later?

# %%
explore.training(size, price, step, lr=0.1, epochs=60)

# %% [markdown]
# The run has two parts. At first every prediction is far too low, so all the houses pull the same way, and both parameters leap up. That drops us onto the floor of the valley. Then comes a long walk along the floor, where the ground is nearly flat and the steps are short. The line slowly pivots, with $w$ creeping up while $b$ gives back everything it gained.
#
# ## Keep a record
#
# With more than two parameters there is no map to look at. But you can always plot the loss against the epoch, and this **loss curve** is the first thing to look at in any training run.
#
# ### Exercise: `loss_history`
#
# Train as before, but return the losses: one for the starting line, and one after each step. So 2 epochs give 3 losses. To collect them, start with an empty list, `[]`, and add to it with `.append(...)`.
#
# For sizes `[1, 3]` and prices `[3, 5]`, the starting line predicts 0 for both houses, so the first loss is the mean of 9 and 25, which is 17.

# %% exercise="loss_history"

# %% [markdown]
# **Predict.** The default rate, 0.01, is a tenth of the one we have been using. After 100 epochs, will you be able to tell the two runs apart by their loss curves?

# %%
if ready("loss_history"):
    histories = {rate: loss_history(size, price, rate, 100) for rate in (0.01, 0.1)}
    plots.learning_curves(histories)

# %% [markdown]
# On the left, both curves flatten at what looks like the same height, and you would say that both runs had finished. Magnified, the slower run is still well above the other, and still sliding.
#
# ## Has it arrived?
#
# A run that has reached the bottom of the bowl has **converged**. There is a better test of that than a flat curve: at the bottom, both slopes are zero.
#
# **Predict.** The defaults are $\alpha = 0.01$ and 100 epochs. Their loss is within «3 := 100 * (histories[0.01][-1] / mse(predict(size, *long_fit), price) - 1)»% of a much longer run's. Will their $w$ and $b$ be as close as that?
#
# (If your `step` loops over the houses itself, allow this cell ten seconds or so.)

# %%
if ready("linear_regression"):
    default_fit = linear_regression(size, price)
    long_fit = linear_regression(size, price, 0.1, 400)
    fits = {"defaults": default_fit, "longer run": long_fit}

    for name, (weight, bias) in fits.items():
        loss = mse(predict(size, weight, bias), price)
        slopes = gradients(size, price, weight, bias)
        print(f"{name:10}  w = {weight:.2f}   b = {bias:6.2f}   loss = {loss:,.0f}", end="   ")
        print(f"slopes = ({slopes[0]:z.1f}, {slopes[1]:z.1f})")
# > defaults    w = 238.03   b =  59.43   loss = 70,089   slopes = (-11.9, 28.8)
# > longer run  w = 280.62   b = -43.58   loss = 68,351   slopes = (0.0, 0.0)

# %%
if ready("linear_regression"):
    plots.lines(size, price, fits)

# %% [markdown]
# Not nearly. The longer run has arrived: its slopes have all but vanished, and it says that a square foot is worth «280.62 := long_fit[0]» dollars. The defaults stop short at «238.03 := default_fit[0]», and their bias even has the wrong sign.
#
# The two lines cross among the ordinary houses, which is why their losses are so alike. For a house of 5,000 square feet, they differ by \$«110 := predict(5, *long_fit) - predict(5, *default_fit)» thousand.
#
# Your code is right, and the run still wasn't good enough. That is common, and `diagnose` helps you to tell the two troubles apart. Give it the data, the rate, the number of epochs and your `step`.

# %%
diagnose(size, price, 0.01, 100, step)

# %% [markdown]
# Its advice uses two ideas from lesson 5: the limit on the rate, and standardising. For now, test its first suggestion. Change the rate in the cell above, and see whether the run arrives within 100 epochs.

# %% [markdown] written="written_arrival"
# **In your own words.** A colleague trains with the defaults and says: "The loss curve has gone flat, so we have converged: a square foot is worth \$«238 := default_fit[0]»." Reply in three or four sentences. Why is the curve flat, what would you check, and what would you change?

# %% [markdown]
# ## Recap
#
# - The **update rule** moves each parameter against its slope, by the **learning rate** $\alpha$ times that slope.
# - Both slopes are measured at the same point, and then both parameters move.
# - **Training** starts from $w = b = 0$ and takes one step in each **epoch**. The steps shorten by themselves as the ground flattens.
# - A run has converged when it has reached the bottom, where the gradient is zero. A flat loss curve may only mean a slow walk along the valley.
#
# **Next:** all along, we have quietly divided the sizes by 1,000. The county records them in plain square feet. They are the same houses, and it is the same loop. What could go wrong?
